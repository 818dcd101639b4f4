#include "core/run/model_import.h"
#include <filesystem>
#include <functional>
#include <numeric>
#include "core/formats/dataset.h"
#include "core/formats/tour_set.h"
#include "core/problem/generators.h"
#include "core/run/model_source.h"
#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

std::filesystem::path getFixturePath(const std::string& name) {
  return testing::getSourceDirectory() / "tests/data/checkpoints" / name;
}

TEST(ModelImport, BothTorchFormatsGiveTheToursOfPyTorchAndExecuteNothing) {
  const testing::TemporaryDirectory directory;
  const auto instances = readDataset(getFixturePath("instances.npy")).instances;
  const std::vector<Tour> expected = readTourSet(getFixturePath("tours.npy"), instances);
  for (const char* name : {"pomo.pt", "pomo_legacy.pt"}) {
    importModel(getFixturePath(name), {.headCount = 2}, directory / "model.safetensors");
    EXPECT_EQ(ModelSource::fromFile(directory / "model.safetensors").load().model.solve(instances), expected)
        << name;
    EXPECT_TRUE(readTorchCheckpoint(getFixturePath(name)).skippedTypes.contains("posix.system"));
  }
  EXPECT_FALSE(std::filesystem::exists("unpickled"));
}

TEST(ModelImport, UnsupportedCheckpointsAreRejectedByName) {
  const testing::TemporaryDirectory directory;
  EXPECT_INPUT_ERROR(importModel(getFixturePath("unknown.pt"), {}, directory / "model"), "POMO (Kwon");
  EXPECT_INPUT_ERROR(importModel(getFixturePath("pomo.pt"), {.headCount = 3}, directory / "model"), "heads");
  EXPECT_FALSE(std::filesystem::exists(directory / "model"));
  TorchCheckpoint checkpoint = readTorchCheckpoint(getFixturePath("pomo.pt"));
  checkpoint.tensors["model_state_dict.decoder.gate"] = {{1}, {0}};
  EXPECT_INPUT_ERROR(convertPublishedModel(checkpoint, {}), "unknown tensor model_state_dict.decoder.gate");
  checkpoint.tensors.erase("model_state_dict.decoder.Wv.weight");
  EXPECT_INPUT_ERROR(convertPublishedModel(checkpoint, {}), "decoder.Wv.weight is missing");
}

TEST(ModelImport, EveryTruncationIsRejected) {
  const std::string bytes = readFile(getFixturePath("pomo_legacy.pt"));
  for (std::size_t size = 0; size < bytes.size(); size += 7)
    EXPECT_NE(
        testing::captureInputError([&] { decodeTorchCheckpoint(std::string_view(bytes).substr(0, size)); }),
        "")
        << size;
}

TEST(ModelImport, PublishedAttentionModelReproducesItsAuthorsTours) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto directory = testing::getSharedDataDirectory() / "checkpoints/attention_model_tsp20";
  const Model model = convertPublishedModel(readTorchCheckpoint(directory / "epoch-99.pt"), {}).model;
  const auto instances = generateTestSet({Distribution::Uniform, 20, 200, 1234});
  const std::vector<Tour> expected = readTourSet(directory / "greedy_tours.csv", instances);
  const std::vector<Tour> actual = model.solve(instances);
  EXPECT_GE(
      std::inner_product(actual.begin(), actual.end(), expected.begin(), 0, std::plus(), std::equal_to()),
      196);
}

}  // namespace

}  // namespace tourlab
