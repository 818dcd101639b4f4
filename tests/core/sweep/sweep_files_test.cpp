#include <cmath>
#include <limits>

#include "core/support/random.h"
#include "core/sweep/spec_file.h"
#include "core/sweep/strategy.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace tourlab {
namespace {

constexpr int kCaseCount = 50;

double drawNumber(Random& random) { return random.nextNormal() * std::pow(10.0, random.nextIndex(40) - 20); }

SweepSpec drawSpec(Random& random) {
  if (random.nextIndex(5) == 0) return resolveSweepSpec(makeStrategySpec(findStudy("thesis"), {}), 1);
  SweepSpec spec{.settings = {{"entropy-bonus", fmt::to_string(random.nextUniform())},
                              {"preset", "pomo"},
                              {"threads", "1"}},
                 .axes = {Axis::parse("learning-rate", fmt::format("{},{}", random.nextUniform(),
                                                                   std::abs(drawNumber(random)))),
                          Axis::parse("local-view", "true,false")},
                 .seeds = {static_cast<std::int64_t>(random.nextBits() >> 32)},
                 .sampleCount = random.nextIndex(3),
                 .halvingFactor = 2 * random.nextIndex(3)};
  spec.extendSeeds(1 + random.nextIndex(3));
  if (spec.sampleCount > 0)
    spec.axes.push_back(Axis::parse("epsilon", fmt::format("{}..1", random.nextUniform() * 1e-5)));
  return spec;
}

RunScores drawScores(Random& random) {
  const auto drawOptional = [&] {
    return random.nextIndex(4) > 0 ? std::optional(drawNumber(random)) : std::nullopt;
  };
  RunScores scores{
      .errorMessage = random.nextIndex(2) == 0 ? "" : "diverged: \"ε\", step 3",
      .stepCount = random.nextIndex(1'000'000'000),
      .seconds = random.nextIndex(1'000'000) / 1e4,
      .trainLength = drawOptional(),
      .validationLength = drawOptional(),
      .validationGap = drawOptional(),
      .testLength = drawOptional(),
      .testGap = drawOptional(),
      .roundGaps = {drawNumber(random), std::numeric_limits<double>::infinity()},
      .measurements = {{"test_length_epsilon_0.1", drawNumber(random)}, {"other", drawNumber(random)}},
      .settings = {{"width", std::to_string(random.nextIndex(100))}},
      .roundFractions = {1.0 / 9, 1.0 / 3}};
  if (random.nextIndex(4) > 0) scores.endStatus = static_cast<Status>(random.nextIndex(4));
  return scores;
}

TEST(SweepFiles, SpecRoundTripsAndEveryTruncationIsRejected) {
  Random random(1, RandomStream::Test);
  for (int i = 0; i < kCaseCount; ++i) {
    SweepSpec spec = drawSpec(random);
    std::ranges::sort(spec.settings);  // a TOML table has no order
    const std::string text = formatSweepSpec(spec);
    EXPECT_EQ(parseSweepSpec(text, "sweep.toml"), spec) << text;
    for (std::size_t length = 0; i < 5 && length + 1 < text.size(); ++length)
      EXPECT_INPUT_ERROR(parseSweepSpec(text.substr(0, length), "sweep.toml"), "sweep.toml")
          << text.substr(0, length);
  }
}

TEST_F(SweepTest, ScoresRoundTrip) {
  const SweepDirectory sweep = createSweep(makeTinySpec({}, 1));
  Random random(2, RandomStream::Test);
  for (int i = 0; i < kCaseCount; ++i) {
    const RunScores scores = drawScores(random);
    sweep.writeScores("seed=1", scores);
    EXPECT_EQ(sweep.readScores("seed=1"), scores);
  }
  sweep.writeScores("seed=1", {.trainLength = std::nan("")});
  EXPECT_TRUE(std::isnan(sweep.readScores("seed=1").trainLength.value_or(0)));
}

TEST(SweepFiles, ResultsCsvRoundTrips) {
  Random random(3, RandomStream::Test);
  for (int i = 0; i < kCaseCount / 5; ++i) {
    const SweepSchedule schedule(drawSpec(random), [&](const std::string&) { return drawScores(random); });
    const auto rows = testing::parseCsvRows(formatResultsCsv(schedule));
    ASSERT_EQ(rows.size(), 1 + schedule.runs.size());
    for (std::size_t runIndex = 0; runIndex < schedule.runs.size(); ++runIndex) {
      const auto getCell = [&](std::string_view column) {
        return rows[1 + runIndex].at(std::ranges::find(rows[0], column) - rows[0].begin());
      };
      const SweepRun& run = schedule.runs[runIndex];
      for (std::size_t key = 0; key < schedule.keys.size(); ++key)
        EXPECT_EQ(getCell(schedule.keys[key]), schedule.getValue(runIndex, key));
      EXPECT_EQ(parseInteger(getCell("seed")), run.seed);
      EXPECT_EQ(parseInteger(getCell("steps")), run.scores.stepCount);
      EXPECT_EQ(parseReal(getCell("seconds")), run.scores.seconds);
      EXPECT_EQ(parseReal(getCell("train_length")), run.scores.trainLength);
      EXPECT_EQ(parseReal(getCell("validation_length")), run.scores.validationLength);
      EXPECT_EQ(parseReal(getCell("validation_gap_percent")), run.scores.validationGap);
      EXPECT_EQ(parseReal(getCell("test_length")), run.scores.testLength);
      EXPECT_EQ(parseReal(getCell("test_gap_percent")), run.scores.testGap);
      EXPECT_EQ(getCell("run"), "runs/" + run.name);
      EXPECT_EQ(getCell("message").empty(), run.scores.errorMessage.empty());
    }
  }
}

}  // namespace
}  // namespace tourlab
