#pragma once

#include "core/support/files.h"
#include "core/training/training.h"
#include "tests/support/expectations.h"

namespace tourlab {

using Status = RunResult::Status;
using testing::makeTinyConfig;

class Training : public ::testing::Test {
 protected:
  RunDirectory createRun(const Plan& plan, const std::optional<NamedModel>& origin = {}) {
    return RunDirectory::create(directory_ / std::to_string(++runCount_), plan, origin);
  }

  static RunResult trainUntil(const RunDirectory& run, std::int64_t stopStep = -1,
                              const Settings& changes = {}) {
    TrainingControl control;
    const auto onStep = [&](const MetricsRow& row, const Learner&) {
      if (row.step == stopStep) control.stop();
    };
    return train(run.getPath(), control, {.onStep = onStep}, changes);
  }

  static auto readMetricsWithoutTimes(const RunDirectory& run) {
    auto rows = testing::parseCsvRows(readFile(run.getMetricsFile()));
    for (auto& row : rows) row.at(1).clear();
    return rows;
  }

  // Trains a run and returns all its outputs except the config and the timings.
  auto trainAndCollectOutputs(const Plan& plan) {
    const RunDirectory run = createRun(plan);
    const RunResult result = trainUntil(run);
    const auto checkpointCount =
        std::distance(std::filesystem::directory_iterator(run.getLastCheckpointPath().parent_path()), {});
    return std::tuple(readMetricsWithoutTimes(run), readSafetensors(run.getLastCheckpointPath()).tensors,
                      checkpointCount,
                      result.test ? result.test->reference + std::to_string(result.test->length) : "");
  }

 private:
  testing::TemporaryDirectory directory_;
  int runCount_ = 0;
};

}  // namespace tourlab
