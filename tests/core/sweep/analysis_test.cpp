#include <cmath>
#include <set>

#include "core/sweep/analysis.h"
#include "core/sweep/estimate.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace tourlab {
namespace {

TEST(SweepAnalysis, WinnerNeedsASignificantlyLowerValidationGap) {
  const auto makePivot = [](std::array<double, 3> otherGaps) {
    const SweepSchedule schedule(
        makeTinySpec({Axis::parse("width", "8,16"), Axis::parse("glimpses", "0")}, 3),
        [&](const std::string& name) {
          const int seed = name.back() - '1';
          return name.starts_with("width=8") ? makeFinishedScores(1 + seed, 7 + 2 * seed)
                                             : makeFinishedScores(otherGaps.at(seed), 5);
        });
    return Pivot(schedule, getAllRuns(schedule), SweepMetric::TestGap, 0, 1);
  };
  const Pivot significant = makePivot({2, 3.1, 3.9});
  EXPECT_EQ(significant.getCell(0, 0).value.number, 9);
  // Student's t for two degrees of freedom is 4.303.
  EXPECT_NEAR(significant.getCell(0, 0).value.interval.value_or(0), 4.303 * 2 / std::sqrt(3), 1e-3);
  EXPECT_TRUE(significant.getCell(0, 0).value.isWinner) << "although its test gap is the higher";
  for (const Pivot::Cell& cell : makePivot({4, 1.9, 3.5}).cells) EXPECT_FALSE(cell.value.isWinner);
}

TEST(SweepAnalysis, HalvingPromotesOnePointPerCityCount) {
  SweepSpec spec = makeTinySpec({Axis::parse("cities", "5,20"), Axis::parse("width", "8,16")}, 1);
  spec.halvingFactor = 2;
  const SweepSchedule schedule(spec, [](const std::string& name) {
    return RunScores{.roundGaps = {(name.starts_with("cities=5") ? 1.0 : 9.0) +
                                   (name.find("width=8") != std::string::npos ? 1 : 0)}};
  });
  std::vector<std::string> kept;
  for (const std::size_t run : schedule.stages.back().runs) kept.push_back(schedule.runs[run].name);
  EXPECT_EQ(kept, (std::vector<std::string>{"cities=5,width=16,seed=1", "cities=20,width=16,seed=1"}));
}

TEST(SweepAnalysis, GroupWithFailedSeedsIsNotBest) {
  const SweepSchedule schedule(makeTinySpec({Axis::parse("width", "8,16")}, 3), [](const std::string& name) {
    if (name.starts_with("width=16")) return makeFinishedScores(5, 5);
    return name.ends_with('1') ? makeFinishedScores(4, 4)
                               : RunScores{.endStatus = Status::Diverged, .errorMessage = "diverged"};
  });
  EXPECT_CONTAINS(describeBest(schedule, getAllRuns(schedule)).at(0), "width 16");
}

TEST(SweepAnalysis, EffectExcludesSettingsThatArePendingForAnotherValue) {
  const SweepSchedule schedule(
      makeTinySpec({Axis::parse("cities", "5,20"), Axis::parse("width", "8,16,32")}, 2),
      [](const std::string& name) {
        if (name.starts_with("cities=5,width=8")) return makeFinishedScores(1, 1);
        if (name.starts_with("cities=5,width=16")) return makeFinishedScores(2, 2);
        return name.starts_with("cities=20,width=8") ? makeFinishedScores(9, 9) : RunScores{};
      });
  const Pivot effect(schedule, getAllRuns(schedule), SweepMetric::TestGap, 1);
  EXPECT_EQ(effect.getCell(0, 0).value.number, 1);
  EXPECT_EQ(effect.getCell(1, 0).value.number, 2);
  EXPECT_FALSE(effect.getCell(2, 0).value.number);
  for (const Pivot::Cell& cell : effect.cells) EXPECT_FALSE(cell.value.isWinner);
  const Pivot bySize(schedule, getAllRuns(schedule), SweepMetric::TestGap, 0);
  EXPECT_EQ(bySize.getCell(0, 0).value.number, 1.5) << "city counts are not compared with each other";
}

TEST(SweepAnalysis, EffectExcludesSettingsThatFailedForAnotherValue) {
  const auto makeEffectPivot = [](const RunScores& largeWideScores) {
    const SweepSchedule schedule(
        makeTinySpec({Axis::parse("cities", "5,20"), Axis::parse("width", "8,16")}, 2),
        [&](const std::string& name) {
          if (name.starts_with("cities=5,width=8")) return makeFinishedScores(1, 1);
          if (name.starts_with("cities=5,width=16")) return makeFinishedScores(2, 2);
          return name.starts_with("cities=20,width=8") ? makeFinishedScores(9, 9) : largeWideScores;
        });
    return Pivot(schedule, getAllRuns(schedule), SweepMetric::TestGap, 1);
  };
  const Pivot partial = makeEffectPivot({.endStatus = Status::Diverged, .errorMessage = "diverged"});
  EXPECT_EQ(partial.getCell(0, 0).value.number, 1);
  EXPECT_EQ(partial.getCell(1, 0).value.number, 2);
  EXPECT_CONTAINS(partial.getTable().caption, "Only matched settings: cities 5.");
  const Pivot complete = makeEffectPivot(makeFinishedScores(10, 10));
  EXPECT_EQ(complete.getCell(0, 0).value.number, 5);
  EXPECT_EQ(complete.subsetNote, "");
}

TEST(SweepEstimate, UsesTheSpeedMeasuredSinceResuming) {
  const auto makeSchedule = [](std::vector<double> seconds) {
    return SweepSchedule(makeTinySpec({}, 6, {{"steps", "1000000"}}), [&](const std::string& name) {
      const std::size_t seed = name.back() - '1';
      return seed < seconds.size()
                 ? RunScores{.endStatus = Status::Finished, .stepCount = 1000000, .seconds = seconds[seed]}
                 : RunScores{};
    });
  };
  const SweepEstimate resumed = estimateSweep(makeSchedule({90, 90}), 1);
  EXPECT_NEAR(resumed.seconds, 4 * 90, 1e-6);
  EXPECT_NEAR(estimateSweep(makeSchedule({90, 90}), 1, resumed.completedWork).seconds, 4 * 90, 1e-6);
  EXPECT_NEAR(estimateSweep(makeSchedule({90, 90, 30}), 1, resumed.completedWork).seconds, 3 * 30, 1e-6);
}

TEST(SweepAnalysis, NarrowRangeHasFourDistinctLevelLabels) {
  const SweepSchedule schedule =
      SweepSchedule::makeOutline({.settings = {{"epsilon", "0.1"}},
                                  .axes = {Axis::parse("epsilon-decay", "0.999..1")},
                                  .sampleCount = 40});
  std::set<std::string> labels;
  for (const Level& level : groupByLevel(schedule, 0, getAllRuns(schedule))) labels.insert(level.label);
  EXPECT_EQ(labels.size(), 4);
}

TEST(SweepAnalysis, CaptionOfASubsetNamesItsValues) {
  const SweepSchedule schedule(
      makeTinySpec({Axis::parse("width", "8,16"), Axis::parse("glimpses", "0,1")}, 1),
      [](const std::string&) { return makeFinishedScores(1, 2); });
  const ResultTable table = makePointsTable(schedule, {1, 3});
  EXPECT_CONTAINS(table.caption, "Only 2 of the 4 runs; glimpses 1.");
  EXPECT_EQ(table.columns.at(1), "glimpses");
}

TEST(ResultTables, EscapeSpecialCharacters) {
  const ResultTable table{"t",
                          "a_b & 100%",
                          {"name", "gap"},
                          {{{"=1+1"}, ResultCell::fromNumber(-0.126, 2, 0.5)}, {{"<b>|"}, {}}}};
  EXPECT_EQ(table.toCsv(), "name,gap,gap interval95\n'=1+1,-0.126,0.5\n<b>|,,\n");
  EXPECT_CONTAINS(table.toLatex(), R"(\caption{a\_b \& 100\%})");
  EXPECT_CONTAINS(table.toLatex(), R"(=1+1 & $-$0.13 $\pm$ 0.50 \\)");
  EXPECT_CONTAINS(table.toMarkdown(), R"(| \<b\>\| |  |)");
}

}  // namespace
}  // namespace tourlab
