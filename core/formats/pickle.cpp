#include "core/formats/pickle.h"

#include <fmt/format.h>
#include <cstring>
#include <map>
#include "core/support/error.h"

namespace tourlab {
namespace {

using Kind = PickleObject::Kind;

// The opcodes' names in the comments are those of Python's `pickletools`.
class PickleParser {
 public:
  explicit PickleParser(std::string_view& bytes) : bytes_(bytes) {}

  Pickle parse() && {
    for (char opcode = takeBytes(bytes_, 1)[0]; opcode != '.'; opcode = takeBytes(bytes_, 1)[0]) {
      countOperation();
      if (!tryReadScalar(opcode) && !tryReadContainer(opcode) && !tryReadReference(opcode))
        throw InputError("is corrupt: its pickle has the unknown opcode {:#04x}",
                         static_cast<unsigned char>(opcode));
    }
    pickle_.rootIndex = getTop();
    return std::move(pickle_);
  }

 private:
  // Bounds the time and the memory of a corrupt pickle. A tensor takes about 30 operations.
  void countOperation() {
    constexpr std::size_t kMaxOperationCount = 10'000'000;
    if (++operationCount_ > kMaxOperationCount)
      throw InputError("its pickle needs more than {} operations", kMaxOperationCount);
  }

  void pushObject(PickleObject object) {
    stack_.push_back(pickle_.objects.size());
    pickle_.objects.push_back(std::move(object));
  }

  std::size_t getTop() const {
    if (stack_.empty()) throw InputError("is corrupt: its pickle's stack is empty");
    return stack_.back();
  }

  std::vector<std::size_t> popItems(std::size_t count) {
    if (count > stack_.size()) throw InputError("is corrupt: its pickle's stack is too short");
    std::vector<std::size_t> items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  std::vector<std::size_t> popToMark() {
    if (marks_.empty()) throw InputError("is corrupt: its pickle lacks a mark");
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return popItems(count);
  }

  std::string_view takeSized(std::size_t lengthBytes) {
    return takeBytes(bytes_, takeUnsigned(bytes_, lengthBytes));
  }

  std::string_view takeTextLine() {
    const std::string_view line = takeBytes(bytes_, bytes_.find('\n'));
    bytes_.remove_prefix(1);
    return line;
  }

  void pushInteger(std::int64_t value) { pushObject({Kind::Integer, value}); }
  void pushText(std::size_t lengthBytes) {
    pushObject({Kind::Text, 0, std::string(takeSized(lengthBytes).substr(0, PickleObject::kMaxTextBytes))});
  }
  void pushContainer(Kind kind, std::vector<std::size_t> items = {}) {
    pushObject({kind, 0, {}, std::move(items)});
  }

  // An object of another kind is unknown, and so are its items.
  void appendItems(Kind kind, const std::vector<std::size_t>& items) {
    PickleObject& target = pickle_.objects[getTop()];
    if (target.kind == kind) target.items.insert(target.items.end(), items.begin(), items.end());
  }

  void pushCall(const std::vector<std::size_t>& items) {
    if (pickle_.objects[items[0]].text != "collections.OrderedDict") {
      pushContainer(Kind::Call, items);
      return;
    }
    // Python 2 passes the entries as a list of pairs.
    std::vector<std::size_t> entries;
    for (const std::size_t list : pickle_.objects[items[1]].items) {
      countOperation();
      for (const std::size_t pair : pickle_.objects[list].items) {
        countOperation();
        const std::vector<std::size_t>& keyAndValue = pickle_.objects[pair].items;
        if (keyAndValue.size() != 2)
          throw InputError("is corrupt: its pickle has a dictionary entry that is not a pair");
        entries.insert(entries.end(), keyAndValue.begin(), keyAndValue.end());
      }
    }
    pushContainer(Kind::Dictionary, std::move(entries));
  }

  // clang-format off
  bool tryReadScalar(char opcode) {
    switch (opcode) {
      case '\x80': takeBytes(bytes_, 1); break;                                          // PROTO
      case '\x95': takeBytes(bytes_, 8); break;                                          // FRAME
      case 'N': case '\x88': case '\x89': pushObject({}); break;                         // NONE, NEWTRUE, NEWFALSE
      case 'G': takeBytes(bytes_, 8); pushObject({}); break;                             // BINFLOAT
      case 'K': pushInteger(static_cast<std::int64_t>(takeUnsigned(bytes_, 1))); break;  // BININT1
      case 'M': pushInteger(static_cast<std::int64_t>(takeUnsigned(bytes_, 2))); break;  // BININT2
      case 'J': pushInteger(static_cast<std::int32_t>(takeUnsigned(bytes_, 4))); break;  // BININT
      case '\x8a': case 'C': takeSized(1); pushObject({}); break;                        // LONG1, SHORT_BINBYTES
      case '\x8b': case 'B': takeSized(4); pushObject({}); break;                        // LONG4, BINBYTES
      case '\x8e': case '\x96': takeSized(8); pushObject({}); break;                     // BINBYTES8, BYTEARRAY8
      case '\x8c': case 'U': pushText(1); break;                                         // SHORT_BINUNICODE, SHORT_BINSTRING
      case 'X': case 'T': pushText(4); break;                                            // BINUNICODE, BINSTRING
      default: return false;
    }
    return true;
  }

  bool tryReadContainer(char opcode) {
    switch (opcode) {
      case '(': marks_.push_back(stack_.size()); break;                                  // MARK
      case ')': case ']': case '\x8f': pushContainer(Kind::Sequence); break;             // EMPTY_TUPLE, EMPTY_LIST, EMPTY_SET
      case '}': pushContainer(Kind::Dictionary); break;                                  // EMPTY_DICT
      case 't': case '\x91': pushContainer(Kind::Sequence, popToMark()); break;          // TUPLE, FROZENSET
      case '\x85': pushContainer(Kind::Sequence, popItems(1)); break;                    // TUPLE1
      case '\x86': pushContainer(Kind::Sequence, popItems(2)); break;                    // TUPLE2
      case '\x87': pushContainer(Kind::Sequence, popItems(3)); break;                    // TUPLE3
      case 'a': appendItems(Kind::Sequence, popItems(1)); break;                         // APPEND
      case 'e': case '\x90': appendItems(Kind::Sequence, popToMark()); break;            // APPENDS, ADDITEMS
      case 's': appendItems(Kind::Dictionary, popItems(2)); break;                       // SETITEM
      case 'u': appendItems(Kind::Dictionary, popToMark()); break;                       // SETITEMS
      case 'R': case '\x81': pushCall(popItems(2)); break;                               // REDUCE, NEWOBJ
      case '\x92': pushCall(popItems(3)); break;                                         // NEWOBJ_EX
      case 'b': case '0': popItems(1); break;                                            // BUILD, POP
      case '1': popToMark(); break;                                                      // POP_MARK
      default: return false;
    }
    return true;
  }

  bool tryReadReference(char opcode) {
    switch (opcode) {
      case 'q': memo_[takeUnsigned(bytes_, 1)] = getTop(); break;                        // BINPUT
      case 'r': memo_[takeUnsigned(bytes_, 4)] = getTop(); break;                        // LONG_BINPUT
      case '\x94': memo_.emplace(memo_.size(), getTop()); break;                         // MEMOIZE
      case 'h': pushMemo(takeUnsigned(bytes_, 1)); break;                                // BINGET
      case 'j': pushMemo(takeUnsigned(bytes_, 4)); break;                                // LONG_BINGET
      case 'Q': pushContainer(Kind::PersistentId, popItems(1)); break;                   // BINPERSID
      case 'c': pushInlineGlobal(); break;                                               // GLOBAL
      case '\x93': pushStackGlobal(); break;                                             // STACK_GLOBAL
      default: return false;
    }
    return true;
  }
  // clang-format on

  void pushMemo(std::uint64_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) throw InputError("is corrupt: its pickle refers to a missing object");
    stack_.push_back(found->second);
  }

  void pushGlobal(std::string_view module, std::string_view name) {
    pushObject({Kind::Global, 0, fmt::format("{:.100}.{:.100}", module, name)});
  }

  void pushInlineGlobal() {
    const std::string_view module = takeTextLine();
    pushGlobal(module, takeTextLine());
  }

  void pushStackGlobal() {
    const std::vector<std::size_t> items = popItems(2);
    pushGlobal(pickle_.objects[items[0]].text, pickle_.objects[items[1]].text);
  }

  std::string_view& bytes_;
  Pickle pickle_;
  std::vector<std::size_t> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::uint64_t, std::size_t> memo_;
  std::size_t operationCount_ = 0;
};

}  // namespace

std::string_view takeBytes(std::string_view& bytes, std::uint64_t count) {
  if (count > bytes.size()) throw InputError("is truncated");
  const std::string_view front = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return front;
}

std::uint64_t takeUnsigned(std::string_view& bytes, std::size_t byteCount) {
  std::uint64_t value = 0;
  std::memcpy(&value, takeBytes(bytes, byteCount).data(), byteCount);
  return value;
}

Pickle Pickle::take(std::string_view& bytes) { return PickleParser(bytes).parse(); }

const PickleObject& Pickle::getItem(const PickleObject& object, std::size_t index, Kind kind) const {
  if (index >= object.items.size() || objects[object.items[index]].kind != kind)
    throw InputError("is corrupt: its pickle has an object of an unexpected type");
  return objects[object.items[index]];
}

}  // namespace tourlab
