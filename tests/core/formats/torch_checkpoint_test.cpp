#include "core/formats/torch_checkpoint.h"

#include <array>
#include <bit>

#include "core/formats/pickle.h"
#include "core/formats/zip_archive.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

std::string encodeInt32(std::int32_t value) {
  const auto bytes = std::bit_cast<std::array<char, 4>>(value);
  return {bytes.begin(), bytes.end()};
}

std::string pickleText(const std::string& text) {
  return "X" + encodeInt32(static_cast<std::int32_t>(text.size())) + text;
}

std::string pickleTuple(const std::vector<std::int32_t>& values) {
  std::string opcodes = "(";
  for (const std::int32_t value : values) opcodes += "J" + encodeInt32(value);
  return opcodes + "t";
}

std::string repeatText(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

Pickle parsePickle(std::string_view bytes) { return Pickle::take(bytes); }

// The storage "0" of the archive holds the values 0 to 5.
TorchCheckpoint decodeArchive(const std::string& pickle) {
  const auto storage = std::bit_cast<std::array<char, 24>>(std::array<float, 6>{0, 1, 2, 3, 4, 5});
  return decodeTorchCheckpoint(
      encodeZip({{"a/data.pkl", pickle}, {"a/data/0", std::string_view(storage.data(), storage.size())}}));
}

std::vector<float> decodeView(std::int32_t offset, const std::vector<std::int32_t>& shape,
                              const std::vector<std::int32_t>& strides) {
  const std::string storageId =
      "(" + pickleText("storage") + "ctorch\nFloatStorage\n" + pickleText("0") + "tQ";
  const std::string tensor = "ctorch._utils\n_rebuild_tensor_v2\n(" + storageId + "J" + encodeInt32(offset) +
                             pickleTuple(shape) + pickleTuple(strides) + "tR";
  return decodeArchive("}" + pickleText("weight") + tensor + "s.").tensors.at("weight").values;
}

TEST(TorchCheckpoint, OffsetAndStridesSelectTheValues) {
  EXPECT_EQ(decodeView(0, {3, 2}, {1, 3}), (std::vector<float>{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(decodeView(1, {3}, {2}), (std::vector<float>{1, 3, 5}));
  EXPECT_EQ(decodeView(5, {}, {}), (std::vector<float>{5}));
  EXPECT_TRUE(decodeView(6, {9, 0}, {1, 1}).empty());
}

TEST(TorchCheckpoint, InvalidViewIsRejectedBeforeAllocation) {
  constexpr std::int32_t kMaxInteger = 0x7fffffff;
  EXPECT_INPUT_ERROR(decodeView(1, {6}, {1}), "exceeds its storage of 6 values");
  EXPECT_INPUT_ERROR(decodeView(6, {}, {}), "exceeds its storage");
  EXPECT_INPUT_ERROR(decodeView(0, {1 << 27}, {0}), "exceeds its storage");
  EXPECT_INPUT_ERROR(decodeView(0, std::vector(8, kMaxInteger), std::vector(8, kMaxInteger)),
                     "exceeds its storage");
  EXPECT_INPUT_ERROR(decodeView(0, {-1, -1}, {1, 1}), "invalid shape");
  EXPECT_INPUT_ERROR(decodeView(0, {2}, {-1}), "invalid shape");
  EXPECT_INPUT_ERROR(decodeView(0, {2, 3}, {1}), "invalid shape");
}

TEST(TorchCheckpoint, CyclicOrDeepDictionariesDoNotOverflowTheStack) {
  constexpr int kDepth = 100'000;
  EXPECT_TRUE(decodeArchive("}q\1" + pickleText("a") + "h\1s.").tensors.empty());
  EXPECT_TRUE(decodeArchive(repeatText("}" + pickleText("a"), kDepth) + "}" + std::string(kDepth, 's') + ".")
                  .tensors.empty());
}

TEST(Pickle, OperationLimitIncludesTheExpansionOfSharedLists) {
  const std::string listOfPairs = "]q\1((NNtq\2" + repeatText("h\2", 4000) + "e";
  EXPECT_INPUT_ERROR(
      parsePickle("ccollections\nOrderedDict\n(" + listOfPairs + repeatText("h\1", 4000) + "tR."),
      "operations");
  EXPECT_INPUT_ERROR(parsePickle("ccollections\nOrderedDict\n(]]atR."), "not a pair");
}

TEST(Pickle, LongTextIsTruncated) {
  EXPECT_EQ(parsePickle(pickleText(std::string(5000, 'a')) + ".").objects.at(0).text,
            std::string(PickleObject::kMaxTextBytes, 'a'));
}

}  // namespace
}  // namespace tourlab
