// Prints the step table of docs/performance.md.
//
//   steps_benchmark [--only TEXT] [BASELINE COMMAND...]
//
// Each measurement runs in a separate process, so that its peak memory is independent of the others.

#include <ATen/ops/ones.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/kernels/cpu/targets.h"
#include "core/neural/backend/matmul.h"
#include "core/neural/backend/threads.h"
#include "core/neural/learner.h"
#include "core/support/text.h"
#include "tests/benchmarks/timing.h"
#include "tests/support/process.h"

namespace tourlab {
namespace {

using ArgumentList = std::vector<std::string>;

constexpr int kThreads = 2;

struct Row {
  std::string_view settings;       // "solve" times greedy solving of a batch instead of a training step
  std::string_view baseline = {};  // the baseline's arguments
  double goal = 0;
};

constexpr auto kRows = std::to_array<Row>({
    {"cities=20", "thesis-pointer 20", 8},
    {"cities=50", "thesis-pointer 50", 10},
    {"cities=100", "thesis-pointer 100", 15},
    {"cities=100 glimpses=3", "thesis-pointer 100 --glimpses 3", 28},
    {"preset=attention-model cities=100 baseline=moving-average", "attention-model 100", 5.5},
    {"preset=pomo cities=100", "pomo 100", 8},
    {"preset=attention-model cities=100 solve", "attention-model 100 --solve", 4.5},
    {"cities=50 embedding=linear"},
    {"cities=50 embedding=deep-conv"},
    {"cities=50 embedding=residual-conv"},
    {"preset=thesis-self-attention cities=50"},
    {"cities=50 rnn-layers=2"},
    {"cities=50 baseline=td-critic"},
    {"cities=200"},
    {"cities=37 width=96 batch-size=50"},
    {"preset=attention-model cities=37 width=96 batch-size=50"},
    {"preset=attention-model cities=200 batch-size=50 distance-prior=true"},
    {"preset=pomo cities=37 width=96 batch-size=50"},
});

ArgumentList splitArguments(std::string_view text) {
  ArgumentList words;
  while (!text.empty()) words.emplace_back(takeWord(text));
  return words;
}

Config parseConfig(const ArgumentList& words) {
  Settings settings{{"threads", std::to_string(kThreads)}};
  for (const std::string& word : words) {
    if (const auto equals = word.find('='); equals != std::string::npos)
      settings.emplace_back(word.substr(0, equals), word.substr(equals + 1));
  }
  return makeConfig(settings);
}

double timeInProcess(const ArgumentList& words) {
  if (std::ranges::count(words, "avx2") > 0) kernels::useSimdTarget("AVX2");
  const Config config = parseConfig(words);
  Learner learner(config);
  std::int64_t step = 0;
  if (std::ranges::count(words, "solve") == 0)
    return measureMedianSeconds([&] { learner.trainStep(++step, 0.1); });
  const Model model = learner.getSnapshot();
  return measureMedianSeconds([&] {
    model.solve(generateTestSet({config.problem.distribution, config.problem.cityCount,
                                 config.learning.batchSize, ++step}),
                {}, {kThreads});
  });
}

// Returns the floating-point operations that the model needs once its linear maps are folded and visited
// cities are skipped. The second forward pass, for sampling, is not counted.
double countUsefulFlops(const Config& c, bool isTraining) {
  const auto n = static_cast<double>(c.problem.cityCount);
  const auto w = static_cast<double>(c.model.width);
  const auto layers = static_cast<double>(c.model.encoderLayers);
  const double square = 2 * w * w;
  double perCity = layers * (12 * square + 4 * n * w);
  double perQuery = n / 2 * w * 6;
  if (c.model.decoder == DecoderKind::Pointer) {
    perQuery = 5 * square + n / 2 * w * (4 + 6 * static_cast<double>(c.model.glimpses));
  } else {
    perCity += 4 * square - 3 * square;  // the decoder's tables, less the first layer's folded projections
  }
  return (isTraining ? 3 : 1) * static_cast<double>(c.learning.batchSize) *
         (n * perCity + (n - 1) * static_cast<double>(c.getMaxRolloutCount()) * perQuery);
}

double measurePeakFlops() {
  constexpr std::int64_t kSide = 1024;
  neural::useThreads(kThreads);
  const neural::MatmulOperand matrix(at::ones({kSide, kSide}), Precision::Float32);
  const auto multiplyOnEachWorker = [&] {
    neural::runOnEachWorker(kThreads, [&](int) { multiply(matrix, matrix, {kSide, kSide}); });
  };
  return kThreads * 2.0 * kSide * kSide * kSide / measureMedianSeconds(multiplyOnEachWorker, 1);
}

struct Timing {
  double seconds = 0;
  long mebibytes = 0;
};

Timing timeProcess(ArgumentList command, std::string_view arguments) {
  std::ranges::move(splitArguments(arguments), std::back_inserter(command));
  const auto result = testing::Process(command).waitForExit();
  if (result.exitCode != 0)
    throw std::runtime_error(fmt::format("{} failed: {}", fmt::join(command, " "), result.stderrText));
  return {nlohmann::json::parse(result.stdoutText).at("seconds"), result.peakKibibytes / 1024};
}

void printTable(const std::string& self, const std::string& only, const ArgumentList& baseline) {
  const double peak = measurePeakFlops();
  const bool hasAvx512 = kernels::listSimdTargets().front() == "AVX3";
  fmt::print("{} threads, {}; large float32 products reach {:.0f} GFLOP/s.\n\n", kThreads,
             kernels::listSimdTargets().front(), peak / 1e9);
  fmt::print(
      "| Settings | ms | MiB | × ATen path | Baseline ms | × baseline (goal) | % of peak | AVX2 ms | "
      "bfloat16 ms |\n|---|---|---|---|---|---|---|---|---|\n");
  for (const Row& row : kRows) {
    if (row.settings.find(only) == std::string_view::npos) continue;
    const bool isTraining = !row.settings.ends_with("solve");
    const auto timeVariant = [&](const std::string& extra) {
      return timeProcess({self, "--time", extra}, row.settings);
    };
    const auto formatMilliseconds = [](const Timing& timing) {
      return fmt::format("{:.1f}", 1000 * timing.seconds);
    };
    const Timing fused = timeVariant("kernels=fused");
    ArgumentList cells(9);
    if (row.goal > 0 && !baseline.empty()) {
      const Timing eager = timeProcess(baseline, row.baseline);
      cells[4] = formatMilliseconds(eager);
      cells[5] = fmt::format("{:.1f} ({})", eager.seconds / fused.seconds, row.goal);
    }
    cells[0] = fmt::format("`{}`", row.settings);
    cells[1] = formatMilliseconds(fused);
    cells[2] = std::to_string(fused.mebibytes);
    if (isTraining) cells[3] = fmt::format("{:.1f}", timeVariant("kernels=aten").seconds / fused.seconds);
    if (row.goal > 0)
      cells[6] = fmt::format("{:.0f}",
                             100 * countUsefulFlops(parseConfig(splitArguments(row.settings)), isTraining) /
                                 fused.seconds / peak);
    if (row.goal > 0 && hasAvx512)
      cells[7] = formatMilliseconds(
          timeProcess({"env", "ONEDNN_MAX_CPU_ISA=AVX2", "ATEN_CPU_CAPABILITY=avx2", self, "--time", "avx2"},
                      row.settings));
    if (row.goal > 0 && isTraining && neural::hasBfloat16Instructions())
      cells[8] = formatMilliseconds(timeVariant("precision=bfloat16"));
    fmt::print("| {} |\n", fmt::join(cells, " | "));
    static_cast<void>(std::fflush(stdout));
  }
}

}  // namespace
}  // namespace tourlab

int main(int argc, char** argv) try {
  const tourlab::ArgumentList words(argv + 1, argv + argc);
  if (!words.empty() && words[0] == "--time") {
    fmt::print("{{\"seconds\": {}}}\n", tourlab::timeInProcess(words));
    return 0;
  }
  const bool filtered = words.size() > 1 && words[0] == "--only";
  tourlab::printTable(argv[0], filtered ? words[1] : "", {words.begin() + (filtered ? 2 : 0), words.end()});
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
