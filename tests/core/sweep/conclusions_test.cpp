#include <array>
#include <cmath>

#include "core/support/random.h"
#include "core/sweep/analysis.h"
#include "core/sweep/generalisation.h"
#include "core/sweep/sweep_history.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace tourlab {
namespace {

// Four embeddings by two decoders, with three seeds.
SweepSchedule makeDecoderGrid() {
  return {makeTinySpec({Axis::parse("embedding", "linear,conv,deep-conv,residual-conv"),
                        Axis::parse("decoder", "pointer,self-attention")},
                       3),
          [](const std::string&) { return makeFinishedScores(1, 1); }};
}

std::vector<AxisConclusion> drawAllConclusions(const SweepSchedule& schedule) {
  return drawConclusions(schedule, getAllRuns(schedule), SweepMetric::TestGap);
}

TEST(SweepConclusions, LargeEffectOfOneAxisIsNotHiddenByTiesOnAnother) {
  SweepSchedule schedule = makeDecoderGrid();
  Random random(1, RandomStream::Test);
  for (std::size_t i = 0; i < schedule.runs.size(); ++i) {
    const double gap =
        schedule.getValue(i, 1) == "pointer" ? 28.8 + 3 * random.nextNormal() : 8.1 + random.nextNormal();
    schedule.runs[i].scores = makeFinishedScores(gap, gap);
  }
  const std::vector<AxisConclusion> conclusions = drawAllConclusions(schedule);
  ASSERT_EQ(conclusions.size(), 2);
  EXPECT_EQ(conclusions[0].finding, "no significant difference with 3 seeds");
  EXPECT_EQ(conclusions[1].finding, "self-attention has the lower test gap");
  EXPECT_NEAR(conclusions[1].effect->mean, 20.7, 2);
  EXPECT_EQ(conclusions[1].settingCount, 4);
  EXPECT_EQ(describeBest(schedule, getAllRuns(schedule)).at(0).find("not"), std::string::npos);
}

TEST(SweepConclusions, FalsePositiveRateAndCoverageHoldUnderCorrelatedUnequalNoise) {
  constexpr int kTrialCount = 1000;
  SweepSchedule schedule = makeDecoderGrid();
  Random random(2, RandomStream::Test);
  int falsePositiveCount = 0;
  int unadjustedCount = 0;
  int coveredCount = 0;
  for (int trial = 0; trial < kTrialCount; ++trial) {
    // A seed shifts all runs of one decoder together, and the pointer is noisier.
    std::array<double, 6> shifts{};
    for (double& shift : shifts) shift = random.nextNormal();
    for (std::size_t i = 0; i < schedule.runs.size(); ++i) {
      const bool isPointer = schedule.getValue(i, 1) == "pointer";
      schedule.runs[i].scores.testGap = shifts.at(i % 6) + (isPointer ? 3 : 1) * random.nextNormal();
    }
    const std::vector<AxisConclusion> conclusions = drawAllConclusions(schedule);
    std::vector differences = conclusions[0].differences;
    differences.push_back(conclusions[1].differences.at(0));
    falsePositiveCount +=
        std::ranges::any_of(differences, &AxisConclusion::Difference::isSignificant) ? 1 : 0;
    unadjustedCount +=
        std::ranges::any_of(differences, [](const auto& each) { return each.pValue < 0.05; }) ? 1 : 0;
    coveredCount += differences.back().mean <= differences.back().interval ? 1 : 0;
  }
  // The standard error of a rate of 5% is 7 trials.
  EXPECT_NEAR(falsePositiveCount, 48, 21);
  EXPECT_GT(unadjustedCount, 200);
  EXPECT_NEAR(coveredCount, 950, 21);
}

TEST(SweepConclusions, PublishedStudyComparesTheDecodersAtMatchedSettings) {
  const SweepSchedule schedule =
      SweepDirectory::open(testing::getSourceDirectory() / "resources/studies/thesis").readSchedule();
  const Pivot pivot(schedule, getAllRuns(schedule), SweepMetric::TestGap, 0, 1);
  EXPECT_NEAR(*pivot.getCell(1, 0).value.number - *pivot.getCell(1, 1).value.number, 0.82, 0.005);
  EXPECT_CONTAINS(pivot.getTable().caption, "glimpses 0, heads 4");
  const AxisConclusion decoders =
      drawConclusions(schedule, filterRuns(schedule, "cities=20"), SweepMetric::TestGap).at(0);
  EXPECT_CONTAINS(decoders.evidence,
                  "thesis-self-attention (5.45%) is 0.82 ± 0.46 points below thesis-pointer (6.27%)");
}

TEST(SweepConclusions, MissingResultsAreExcludedFromEveryValue) {
  SweepSchedule schedule = makeDecoderGrid();
  for (std::size_t i = 0; i < schedule.runs.size(); ++i) {
    const bool isPointer = schedule.getValue(i, 1) == "pointer";
    const bool isHard = schedule.getValue(i, 0) == "linear";
    schedule.runs[i].scores.testGap = (isHard ? 50 : 5) + (isPointer ? 0 : 1);
    if (!isHard || !isPointer) continue;
    schedule.runs[i].scores = {.errorMessage = "diverged"};
    schedule.runs[i].status = SweepRun::Status::Failed;
  }
  const AxisConclusion decoders = drawAllConclusions(schedule).at(1);
  EXPECT_EQ(decoders.effect->mean, 1);
  EXPECT_EQ(decoders.settingCount, 3);
  EXPECT_CONTAINS(decoders.basis, "3 of the 12 runs with pointer failed");
  EXPECT_FALSE(decoders.values.at(0).mean.isWinner);
}

TEST(SweepConclusions, RandomSearchWithoutMatchedSettingsHasNoConclusion) {
  SweepSpec spec = makeTinySpec(
      {Axis::parse("learning-rate", "0.0001..0.01"), Axis::parse("entropy-bonus", "0.01..1")}, 2);
  spec.sampleCount = 10;
  const SweepSchedule schedule(
      spec, [](const std::string& name) { return makeFinishedScores(1, static_cast<double>(name.size())); });
  EXPECT_EQ(drawAllConclusions(schedule).at(0).finding, "no conclusion");
  EXPECT_CONTAINS(Pivot(schedule, getAllRuns(schedule), SweepMetric::TestGap, 0).getTable().caption,
                  "not compared");
}

TEST(SweepConclusions, HalvingIsComparedAfterItsFirstRound) {
  SweepSpec spec = makeTinySpec({Axis::parse("width", "8,16")}, 2);
  spec.halvingFactor = 2;
  const SweepSchedule schedule(spec, [](const std::string& name) {
    RunScores scores = name.starts_with("width=16") ? makeFinishedScores(1, 1) : RunScores();
    scores.roundGaps = {name.starts_with("width=16") ? 7.0 : 9.0};
    return scores;
  });
  EXPECT_EQ(drawAllConclusions(schedule).at(0).effect->mean, 2);
}

TEST(SweepCaptions, NameTheExperimentAndMentionOnlyExistingBoldEntries) {
  const SweepSchedule schedule = makeDecoderGrid();
  const std::string caption = makePointsTable(schedule, getAllRuns(schedule)).caption;
  EXPECT_CONTAINS(caption, "7 cities, uniform; 6 steps; 3 seeds. Gaps are to the lk heuristic");
  EXPECT_EQ(caption.find("Bold"), std::string::npos);
}

TEST(SweepHistory, DistinguishesImprovementFromAPlateau) {
  Random random(3, RandomStream::Test);
  const auto countImproving = [&](double timeConstant) {
    int count = 0;
    for (int trial = 0; trial < 200; ++trial) {
      std::vector<double> gaps;
      for (int i = 1; i <= 30; ++i)
        gaps.push_back(6 + 30 * std::exp(-i / timeConstant) + 0.3 * random.nextNormal());
      count += isStillImproving(gaps) ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(countImproving(15), 200);
  EXPECT_LT(countImproving(2), 20);
  EXPECT_FALSE(isStillImproving(std::vector{9.0}));
  EXPECT_FALSE(isStillImproving(std::vector{9.0, 8.99, 8.98}));
}

TEST_F(SweepTest, GeneralisationEqualsEachRunsOwnTestAndSurvivesItsDeletion) {
  const SweepDirectory sweep =
      createSweep(makeTinySpec({Axis::parse("width", "8,16")}, 2, {{"test-size", "5"}}));
  const SweepSchedule schedule = runSweep(sweep);
  const RunSet runs = getAllRuns(schedule);
  const TestSets sets = TestSets::parse("9,7", "uniform,ring", 5);
  Generalisation::update(sweep, schedule, runs, sets, {1});
  std::filesystem::remove_all(getSweepPath() / SweepDirectory::kRunsDirectory);
  const ResultTable table =
      Generalisation::update(sweep, schedule, runs, sets, {1}).makeTable(schedule, runs);
  EXPECT_EQ(table.columns,
            (std::vector<std::string>{"setting", "uniform 7", "uniform 9", "ring 7", "ring 9"}));
  const SeedMean expected(schedule, {2, 3}, SweepMetric::TestGap);
  EXPECT_NEAR(table.rows.at(1).at(1).number.value_or(-1), *expected.mean, 1e-6);
  EXPECT_NEAR(table.rows.at(1).at(1).interval.value_or(-1), *expected.interval, 1e-6);
  EXPECT_CONTAINS(testing::captureInputError([&] {
                    Generalisation::update(sweep, schedule, runs, TestSets::parse("11", "uniform", 5), {1});
                  }),
                  "no finished run with a checkpoint");
  EXPECT_EQ(Generalisation::read(sweep).getSets().cityCounts, sets.cityCounts);
}

TEST(ResultTables, WideLatexTableContinuesInBlocksThatRepeatTheLabels) {
  ResultTable table{"t", "", {"name"}, {{{"first row"}}}};
  for (int column = 0; column < 12; ++column) {
    table.columns.push_back(fmt::format("c{}", column));
    table.rows.front().push_back(ResultCell::fromNumber(10 + column, 2, 0.5));
  }
  const std::string latex = table.toLatex();
  EXPECT_CONTAINS(latex, "\\begin{tabular}{lrrrrrr}");
  EXPECT_CONTAINS(latex, "first row & 16.00");
  EXPECT_CONTAINS(latex, "21.00$\\pm$0.50 \\\\");
}

}  // namespace
}  // namespace tourlab
