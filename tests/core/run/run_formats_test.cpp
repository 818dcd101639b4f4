// Seeded round trips and truncations of each text file of a run.

#include <cmath>

#include "core/run/edit_log.h"
#include "core/run/progress.h"
#include "core/run/run_directory.h"
#include "core/support/files.h"
#include "core/support/random.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

double drawReal(Random& random) { return random.nextNormal() * std::pow(10.0, random.nextIndex(24) - 12); }

std::optional<double> drawOptionalReal(Random& random) {
  return random.nextIndex(2) == 0 ? std::nullopt : std::optional(drawReal(random));
}

std::string drawText(Random& random) {
  const std::array pieces{"a", " ", "\"", "'", "\\", "\n", "\t", "\x01", "=1+1", "東京", ",", "#", "}"};
  std::string text;
  for (int count = random.nextIndex(8); count > 0; --count)
    text += pieces.at(random.nextIndex(pieces.size()));
  return text;
}

TEST(RunFormats, MetricsRoundTripToTheirDocumentedPrecision) {
  Random random(1, RandomStream::Test);
  std::vector<MetricsRow> expected;
  for (int step = 1; step <= 500; ++step) {
    expected.push_back(
        {step,
         step + random.nextIndex(10'000) / 1e4,
         {drawReal(random), drawReal(random), drawOptionalReal(random), drawReal(random), drawReal(random)},
         drawOptionalReal(random),
         drawOptionalReal(random)});
  }
  const testing::TemporaryDirectory directory;
  writeFileAtomically(directory / "metrics.csv", formatMetricsCsv(expected));
  const std::vector<MetricsRow> actual = readMetrics(directory / "metrics.csv");
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    EXPECT_NEAR(actual[i].seconds, expected[i].seconds, 1e-9);
    EXPECT_EQ(actual[i].validationLength, expected[i].validationLength);
    EXPECT_EQ(actual[i].validationGap, expected[i].validationGap);
    for (const auto member :
         {&StepResult::trainLength, &StepResult::actorLoss, &StepResult::entropy, &StepResult::gradientNorm})
      EXPECT_NEAR(actual[i].result.*member / expected[i].result.*member, 1, 1e-6);
    EXPECT_NEAR(actual[i].result.criticLoss.value_or(1) / expected[i].result.criticLoss.value_or(1), 1, 1e-6);
  }
  EXPECT_EQ(formatMetricsCsv(actual), formatMetricsCsv(expected));
}

TEST(RunFormats, ResultLabelsAndProgressRoundTripExactly) {
  Random random(2, RandomStream::Test);
  const testing::TemporaryDirectory directory;
  for (int trial = 0; trial < 40; ++trial) {
    RunResult result{static_cast<RunResult::Status>(random.nextIndex(4)), random.nextIndex(1'000'000),
                     drawReal(random)};
    if (trial % 2 == 0) result.bestStep = random.nextIndex(1000);
    if (trial % 3 == 0)
      result.test = {drawReal(random), drawReal(random), drawOptionalReal(random), "the lk heuristic"};
    if (trial % 5 == 0) result.message = "the loss is no longer finite at step 3";
    EXPECT_EQ(RunResult::fromToml(result.toToml(), "result.toml"), result) << result.toToml();

    const RunLabels labels{drawText(random), drawText(random), drawText(random), drawText(random)};
    labels.write(directory.getPath());
    EXPECT_EQ(RunLabels::read(directory.getPath()), labels);

    const Progress progress{random.nextIndex(1000), drawReal(random), random.nextIndex(1000),
                            drawReal(random),       drawReal(random), random.nextIndex(9)};
    TensorFile checkpoint;
    progress.writeTo(checkpoint);
    EXPECT_EQ(Progress::readFrom(checkpoint), progress);
  }
}

TEST(RunFormats, ConfigAndEditLogRoundTripExactly) {
  Random random(3, RandomStream::Test);
  const testing::TemporaryDirectory directory;
  for (int trial = 0; trial < 10; ++trial) {
    const auto drawRate = [&] {
      return fmt::to_string(std::abs(random.nextNormal()) * std::pow(10.0, -1 - random.nextIndex(9)));
    };
    Plan plan(testing::makeTinyConfig(
        {{"learning-rate", drawRate()}, {"seed", std::to_string(random.nextIndex(1'000'000))}}));
    for (int step = 0; step < trial; ++step) {
      plan.addEdits(step, {{"entropy-bonus", drawRate()},
                           {"cities", std::to_string(5 + random.nextIndex(9))},
                           {"schedule", random.nextIndex(2) == 0 ? "cosine" : "constant"}});
    }
    const std::filesystem::path path = directory / std::to_string(trial);
    RunDirectory::create(path, plan);
    EXPECT_TRUE(RunDirectory::open(path).getPlan() == plan);
    Plan replayed(plan.getInitialConfig());
    for (const EditRecord& edit : readEditLog(path / "edits.csv")) {
      EXPECT_EQ(edit.oldValue, findParameter(edit.key).formatValue(plan.getConfigAt(edit.afterStep)));
      replayed.addEdits(edit.afterStep, {{edit.key, edit.newValue}});
    }
    EXPECT_TRUE(replayed == plan);
  }
}

}  // namespace
}  // namespace tourlab
