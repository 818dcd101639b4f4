// Times training steps and solving for tests/benchmarks/gpu, all in one process.
//
//   gpu_benchmark "KEY=VALUE... [solve=COUNT]"...
//
// Prints one line for each argument: the median seconds of a training step, or of solving COUNT instances
// greedily.

#include <fmt/format.h>

#include <cstdio>
#include <span>

#include "core/config/presets.h"
#include "core/neural/learner.h"
#include "core/support/text.h"
#include "tests/benchmarks/timing.h"

namespace tourlab {
namespace {

double measureSeconds(std::string_view arguments) {
  constexpr double kBudgetSeconds = 1;
  constexpr int kWarmupSteps = 8;  // they include the capture of a graph
  Settings settings;
  std::int64_t solvedCount = 0;
  while (!arguments.empty()) {
    const std::string_view word = takeWord(arguments);
    const std::string_view key = word.substr(0, word.find('='));
    const std::string_view value = word.substr(key.size() + 1);
    if (key == "solve") {
      solvedCount = parseInteger(value).value();
    } else {
      settings.emplace_back(key, value);
    }
  }
  const Config config = makeConfig(settings);
  Learner learner(config);
  if (solvedCount > 0) {
    const Model model = learner.getSnapshot();
    const auto instances =
        generateTestSet({config.problem.distribution, config.problem.cityCount, solvedCount, 1});
    return measureMedianSeconds(
        [&] { model.solve(instances, {.device = config.runtime.device}, {config.runtime.getThreadCount()}); },
        kBudgetSeconds);
  }
  std::int64_t step = 0;
  while (step < kWarmupSteps) learner.trainStep(++step, 0.1);
  return measureMedianSeconds([&] { learner.trainStep(++step, 0.1); }, kBudgetSeconds);
}

}  // namespace
}  // namespace tourlab

int main(int argc, char** argv) try {
  for (const char* arguments : std::span(argv + 1, argv + argc)) {
    fmt::print("{}\n", tourlab::measureSeconds(arguments));
    static_cast<void>(std::fflush(stdout));
  }
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
