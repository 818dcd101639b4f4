#include "core/formats/torch_checkpoint.h"

#include <fmt/format.h>
#include <algorithm>
#include <cstring>
#include <functional>
#include "core/formats/pickle.h"
#include "core/formats/zip_archive.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace tourlab {
namespace {

using Kind = PickleObject::Kind;
using StorageReader = std::function<std::string(const std::string& key)>;

// The pickle of the number that starts a file of the older format, after the protocol.
constexpr std::string_view kLegacyMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
constexpr std::string_view kPickleMember = "/data.pkl";

bool hasLegacyFormat(std::string_view bytes) {
  constexpr std::size_t kMaxPreambleBytes = 24;
  return bytes.starts_with('\x80') &&
         bytes.substr(0, kMaxPreambleBytes).find(kLegacyMagic) != std::string_view::npos;
}

// A persistent identifier is ("storage", type, key, device, length).
struct StorageId {
  StorageId(const Pickle& pickle, const PickleObject& persistentId) {
    const PickleObject& tuple = pickle.getItem(persistentId, 0, Kind::Sequence);
    type = pickle.getItem(tuple, 1, Kind::Global).text;
    key = pickle.getItem(tuple, 2, Kind::Text).text;
  }

  std::size_t getValueBytes() const {
    static const std::map<std::string, std::size_t> bytesByType{
        {"torch.DoubleStorage", 8}, {"torch.LongStorage", 8}, {"torch.FloatStorage", 4},
        {"torch.IntStorage", 4},    {"torch.HalfStorage", 2}, {"torch.BFloat16Storage", 2},
        {"torch.ShortStorage", 2},  {"torch.ByteStorage", 1}, {"torch.CharStorage", 1},
        {"torch.BoolStorage", 1}};
    const auto found = bytesByType.find(type);
    if (found == bytesByType.end())
      throw InputError("has tensors of the unsupported type {}", quoteForMessage(type));
    return found->second;
  }

  std::string type;
  std::string key;
};

// The layout of a tensor in its storage. All fields count values, and fit in 32 bits.
struct TensorView {
  // Throws InputError unless the view lies within `capacity` values and has at most that many.
  std::int64_t countValues(std::int64_t capacity) const {
    constexpr std::size_t kMaxAxisCount = 8;
    const auto isNegative = [](std::int64_t value) { return value < 0; };
    if (strides.size() != shape.size() || shape.size() > kMaxAxisCount || offset < 0 ||
        std::ranges::any_of(shape, isNegative) || std::ranges::any_of(strides, isNegative))
      throw InputError("has an invalid shape, stride or offset");
    if (std::ranges::count(shape, 0) > 0) return 0;
    std::int64_t valueCount = 1;
    std::int64_t lastPosition = offset;
    // The conditions end the loop before a product can overflow.
    for (std::size_t axis = 0; axis < shape.size() && valueCount <= capacity && lastPosition < capacity;
         ++axis) {
      valueCount *= shape[axis];
      lastPosition += (shape[axis] - 1) * strides[axis];
    }
    if (valueCount > capacity || lastPosition >= capacity)
      throw InputError("exceeds its storage of {} values", capacity);
    return valueCount;
  }

  // The storage position of the value whose row-major index is `index`.
  std::int64_t computePosition(std::int64_t index) const {
    std::int64_t position = offset;
    for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
      position += index % shape[axis] * strides[axis];
    return position;
  }

  std::int64_t offset;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
};

template <class Number>
float readStorageValue(const std::string& storage, std::int64_t position) {
  Number value = 0;
  std::memcpy(&value, &storage[position * sizeof(Number)], sizeof(Number));
  return static_cast<float>(value);
}

class TensorCollector {
 public:
  TensorCollector(const Pickle& pickle, StorageReader readStorage)
      : pickle_(pickle), readStorage_(std::move(readStorage)) {}

  TorchCheckpoint collect() && {
    visitObject(pickle_.rootIndex, "");
    return std::move(checkpoint_);
  }

 private:
  void visitObject(std::size_t index, const std::string& name) {
    constexpr std::size_t kMaxNameBytes = 300;  // also bounds the depth of recursion
    const PickleObject& object = pickle_.objects[index];
    if (name.size() > kMaxNameBytes) return;
    if (object.kind == Kind::Call) visitCall(object, name);
    if (object.kind != Kind::Dictionary || !visitedDictionaries_.insert(index).second) return;
    for (std::size_t i = 0; i + 1 < object.items.size(); i += 2) {
      const std::string& key = pickle_.objects[object.items[i]].text;
      if (!key.empty())
        visitObject(object.items[i + 1], name.empty() ? key : fmt::format("{}.{}", name, key));
    }
  }

  void visitCall(const PickleObject& outerCall, const std::string& name) {
    const auto getFunction = [&](const PickleObject& call) { return pickle_.objects[call.items[0]].text; };
    const auto getArguments = [&](const PickleObject& call) -> const PickleObject& {
      return pickle_.getItem(call, 1, Kind::Sequence);
    };
    const PickleObject& call = getFunction(outerCall) == "torch._utils._rebuild_parameter"
                                   ? pickle_.getItem(getArguments(outerCall), 0, Kind::Call)
                                   : outerCall;
    if (getFunction(call) == "torch._utils._rebuild_tensor" ||
        getFunction(call) == "torch._utils._rebuild_tensor_v2") {
      readTensor(getArguments(call), name);
    } else {
      checkpoint_.skippedTypes.insert(getFunction(call));
    }
  }

  std::vector<std::int64_t> readIntegers(const PickleObject& tuple) const {
    std::vector<std::int64_t> integers;
    for (std::size_t i = 0; i < tuple.items.size(); ++i)
      integers.push_back(pickle_.getItem(tuple, i, Kind::Integer).integer);
    return integers;
  }

  // `arguments` are the storage, the offset, the shape and the strides.
  void readTensor(const PickleObject& arguments, const std::string& name) {
    constexpr std::int64_t kMaxValueCount = 1 << 28;
    const StorageId id(pickle_, pickle_.getItem(arguments, 0, Kind::PersistentId));
    const bool isDouble = id.type == "torch.DoubleStorage";
    if (!isDouble && id.type != "torch.FloatStorage") {
      checkpoint_.skippedTypes.insert(id.type);
      return;
    }
    const TensorView view{pickle_.getItem(arguments, 1, Kind::Integer).integer,
                          readIntegers(pickle_.getItem(arguments, 2, Kind::Sequence)),
                          readIntegers(pickle_.getItem(arguments, 3, Kind::Sequence))};
    const auto [entry, isNew] = storages_.try_emplace(id.key);
    if (isNew) entry->second = readStorage_(id.key);
    const std::string& storage = entry->second;
    const auto capacity = static_cast<std::int64_t>(storage.size() / id.getValueBytes());
    const std::int64_t valueCount = prefixErrorsWithSource(fmt::format("tensor {}", quoteForMessage(name)),
                                                           [&] { return view.countValues(capacity); });
    totalValueCount_ += valueCount + (isNew ? static_cast<std::int64_t>(storage.size() / sizeof(float)) : 0);
    if (totalValueCount_ > kMaxValueCount) throw InputError("has more than 512 MiB of tensors");

    const auto readValue = isDouble ? &readStorageValue<double> : &readStorageValue<float>;
    TensorFile::Array array{view.shape, std::vector<float>(static_cast<std::size_t>(valueCount))};
    for (std::int64_t i = 0; i < valueCount; ++i)
      array.values[i] = readValue(storage, view.computePosition(i));
    checkpoint_.tensors[name] = std::move(array);
  }

  const Pickle& pickle_;
  StorageReader readStorage_;
  std::map<std::string, std::string> storages_;
  std::set<std::size_t> visitedDictionaries_;
  std::int64_t totalValueCount_ = 0;  // of the tensors and of their storages
  TorchCheckpoint checkpoint_;
};

// The file is five pickles (a magic number, a version, system information, the content and the storage keys),
// and then each storage's length and values.
TorchCheckpoint decodeLegacyFormat(std::string_view bytes) {
  for (int i = 0; i < 3; ++i) Pickle::take(bytes);
  const Pickle content = Pickle::take(bytes);
  std::map<std::string, std::size_t> valueBytesByKey;
  for (const PickleObject& object : content.objects) {
    // A pickled module's class has a persistent identifier too.
    if (object.kind != Kind::PersistentId ||
        content.getItem(content.getItem(object, 0, Kind::Sequence), 0, Kind::Text).text != "storage")
      continue;
    const StorageId id(content, object);
    valueBytesByKey[id.key] = id.getValueBytes();
  }
  const Pickle keys = Pickle::take(bytes);
  std::map<std::string, std::string_view> storages;
  for (const std::size_t index : keys.objects[keys.rootIndex].items) {
    const std::string& key = keys.objects[index].text;
    if (!valueBytesByKey.contains(key))
      throw InputError("is corrupt: no tensor refers to the storage {}", quoteForMessage(key));
    const std::uint64_t length = takeUnsigned(bytes, 8);
    storages[key] =
        takeBytes(bytes, std::min<std::uint64_t>(length, bytes.size() + 1) * valueBytesByKey[key]);
  }
  return TensorCollector(content, [&](const std::string& key) { return std::string(storages[key]); })
      .collect();
}

TorchCheckpoint decodeZipFormat(std::string_view bytes) {
  const ZipArchive archive(bytes);
  const std::vector<std::string> members = archive.listMembers();
  const std::string& member =
      *std::ranges::find_if(members, [](const std::string& name) { return name.ends_with(kPickleMember); });
  const std::string pickleBytes = archive.readMember(member);
  std::string_view rest = pickleBytes;
  const Pickle content = Pickle::take(rest);
  const std::string root = member.substr(0, member.size() - kPickleMember.size());
  return TensorCollector(
             content,
             [&](const std::string& key) { return archive.readMember(fmt::format("{}/data/{}", root, key)); })
      .collect();
}

}  // namespace

bool isTorchCheckpoint(std::string_view bytes) {
  return hasLegacyFormat(bytes) || hasZipMember(bytes, kPickleMember);
}

TorchCheckpoint decodeTorchCheckpoint(std::string_view bytes) {
  if (!isTorchCheckpoint(bytes)) throw InputError("is not a PyTorch checkpoint, as torch.save writes it");
  return hasLegacyFormat(bytes) ? decodeLegacyFormat(bytes) : decodeZipFormat(bytes);
}

}  // namespace tourlab
