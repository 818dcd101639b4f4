#include <cmath>
#include "core/config/config_file.h"
#include "core/formats/numpy.h"
#include "core/neural/network_description.h"
#include "core/neural/trace.h"
#include "core/neural/update_record.h"
#include "core/run/model_source.h"
#include "tests/core/neural/architectures.h"
#include "tests/core/training/training_fixture.h"

namespace tourlab {
namespace {

TEST_F(Training, RunOnAFileResumesExactlyAndRejectsChangedData) {
  const testing::TemporaryDirectory directory;
  // An archive records the time, so each is encoded only once.
  const std::array sets{encodeNpz(generateTestSet({Distribution::Ring, 15, 40, 1})),
                        encodeNpz(generateTestSet({Distribution::Ring, 15, 40, 2}))};
  const auto writeSet = [&](int seed) { writeFileAtomically(directory / "set.npz", sets.at(seed - 1)); };
  const Settings settings{{"train-data", directory / "set.npz"}, {"steps", "9"}};
  for (const Config& config : {makeTinyConfig(settings), testing::makeTinyStepEncoderConfig(settings)}) {
    writeSet(1);
    const RunDirectory run = createRun(config);
    trainUntil(run, 4);
    writeSet(2);
    EXPECT_INPUT_ERROR(trainUntil(run), "set.npz");
    writeSet(1);
    EXPECT_EQ(trainUntil(run).status, Status::Finished);
    EXPECT_EQ(readMetricsWithoutTimes(run), std::get<0>(trainAndCollectOutputs(config)));
  }
}

TEST_F(Training, RecordingUpdatesChangesNothing) {
  for (const Config& config : testing::listAllTestArchitectures({{"epsilon", "0.2"}})) {
    SCOPED_TRACE(formatCommandLineFlags(config));
    const RunDirectory run = createRun(config);
    std::vector<UpdateRecord> records;
    TrainingControl control;
    train(run.getPath(), control,
          {.shouldRecordUpdate = [] { return true; },
           .onUpdate = [&](const UpdateRecord& record) { records.push_back(record); }});
    const auto unobserved = trainAndCollectOutputs(config);
    EXPECT_EQ(readMetricsWithoutTimes(run), std::get<0>(unobserved));
    EXPECT_TRUE(readSafetensors(run.getLastCheckpointPath()).tensors == std::get<1>(unobserved));
    ASSERT_EQ(std::ssize(records), config.stopping.steps);
    for (const UpdateRecord& record : records) {
      ASSERT_FALSE(record.tours.empty());
      EXPECT_EQ(record.tours[0].probabilitiesBefore.size(), record.tours[0].probabilitiesAfter.size());
      EXPECT_EQ(record.tours[0].advantage.has_value(), !record.isImitation);
    }
  }
}

TEST_F(Training, RecordedUpdateMatchesTheTracesAndWeightsOfItsCheckpoints) {
  const RunDirectory run = createRun(makeTinyConfig({{"embedding", "linear"},
                                                     {"steps", "1"},
                                                     {"checkpoint-steps", "1"},
                                                     {"learning-rate", "0.05"},
                                                     {"warmup-steps", "0"}}));
  UpdateRecord record;
  TrainingControl control;
  train(run.getPath(), control,
        {.shouldRecordUpdate = [] { return true; },
         .onUpdate = [&](const UpdateRecord& update) { record = update; }});
  const Model before = ModelSource::fromRun(run.getPath(), 0).load().model;
  const Model after = ModelSource::fromRun(run.getPath(), 1).load().model;
  const RecordedTour& tour = record.tours.at(0);
  EXPECT_NEAR(tour.length, computeTourLength(tour.instance, tour.tour), 1e-4);
  for (const auto& [model, probabilities] :
       {std::pair(before, tour.probabilitiesBefore), {after, tour.probabilitiesAfter}}) {
    const Trace trace(model, tour.instance, tour.tour);
    for (int step = 1; step < tour.instance.cityCount; ++step)
      EXPECT_NEAR(probabilities.at(step - 1),
                  trace.computeStepAttention(step).back().weights[tour.tour[step]], 1e-4);
  }
  double squaredUpdate = 0;
  const TensorFile afterFile = after.save();
  for (const auto& [name, tensor] : before.save().tensors) {
    for (std::size_t i = 0; name.starts_with("policy.embedding") && i < tensor.values.size(); ++i)
      squaredUpdate += std::pow(afterFile.tensors.at(name).values[i] - tensor.values[i], 2);
  }
  EXPECT_GT(squaredUpdate, 0);
  EXPECT_NEAR(record.blockNorms.at("embedding").update, std::sqrt(squaredUpdate), 1e-4);
}

TEST(NetworkDescription, CountsEveryWeightOfACheckpoint) {
  for (const Config& config : testing::listAllTestArchitectures()) {
    std::int64_t describedCount = 0;
    for (const NetworkBlock& block : describeNetwork(config))
      describedCount += block.name == kCriticBlockName ? 0 : block.countWeights();
    std::int64_t savedCount = 0;
    const TensorFile file = Model::makeUntrained(config).save();
    for (const auto& [name, tensor] : file.tensors) savedCount += std::ssize(tensor.values);
    EXPECT_EQ(describedCount, savedCount) << formatCommandLineFlags(config);
  }
}

}  // namespace

}  // namespace tourlab
