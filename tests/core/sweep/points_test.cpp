#include "core/sweep/estimate.h"
#include "core/sweep/spec_file.h"
#include "tests/core/sweep/sweep_fixture.h"

namespace tourlab {
namespace {

TEST(SweepPoints, PointsThatDifferOnlyInInapplicableParametersAreMerged) {
  const SweepSpec spec{.axes = {Axis::parse("Decoder", "pointer, SELF-ATTENTION"),
                                Axis::parse("glimpses", "0,3"), Axis::parse("heads", "1;2;4")}};
  std::vector<std::vector<std::string>> values;
  for (const SweepPoint& point : SweepSchedule::makeOutline(spec).points) values.push_back(point.values);
  const std::vector<std::vector<std::string>> expected{{"pointer", "0", ""},
                                                       {"pointer", "3", ""},
                                                       {"self-attention", "", "1"},
                                                       {"self-attention", "", "2"},
                                                       {"self-attention", "", "4"}};
  EXPECT_EQ(values, expected);
  EXPECT_CONTAINS(estimateSweep(SweepSchedule::makeOutline(spec), 2).formatSummary(),
                  "7 grid points are duplicates");
}

TEST(SweepPoints, RandomSearchIsReproducibleAndLogUniform) {
  const SweepSpec spec{.axes = {Axis::parse("learning-rate", "1e-5..1e-1")}, .sampleCount = 400};
  const std::vector<SweepPoint> points = SweepSchedule::makeOutline(spec).points;
  ASSERT_EQ(points.size(), 400);
  EXPECT_EQ(
      points.back().values,
      SweepSchedule::makeOutline(parseSweepSpec(formatSweepSpec(spec), "sweep.toml")).points.back().values);
  EXPECT_NEAR(std::ranges::count_if(
                  points, [](const SweepPoint& point) { return point.config.learning.learningRate < 1e-3; }),
              200, 35);
}

TEST(SweepPoints, FlagsQuoteAPathWithSpaces) {
  const SweepSpec spec{.settings = {{"train-data", "/my data/set.npz"}, {"cities", "9"}}};
  EXPECT_EQ(spec.formatFlags(), "--train-data '/my data/set.npz' --cities 9 --seed 1 --seeds 1");
}

TEST(SweepPoints, InvalidSpecsAreRejectedWithTheKey) {
  EXPECT_INPUT_ERROR(Axis::parse("heds", "1,2"), "heds");
  EXPECT_INPUT_ERROR(Axis::parse("heads", "1,two"), "heads");
  EXPECT_INPUT_ERROR(Axis::parse("embedding", "linear..conv"), "not a range");
  EXPECT_INPUT_ERROR((SweepSpec{.axes = {Axis::parse("epsilon", "0..1")}}.checkConsistency()),
                     "needs a random search");
  EXPECT_INPUT_ERROR((SweepSpec{{{"width", "8"}}, {Axis::parse("width", "16,32")}}.checkConsistency()),
                     "both fixed and varied");
  EXPECT_INPUT_ERROR(
      makeTinySpec({Axis::parse("width", "4,8,12,16,20,24,28"), Axis::parse("batch-size", "1,2,3")}, 1000)
          .checkConsistency(),
      "limit is 20000");
  EXPECT_INPUT_ERROR(SweepSchedule::makeOutline({.settings = {{"decoder", "self-attention"}},
                                                 .axes = {Axis::parse("heads", "3,5")},
                                                 .sampleCount = 3}),
                     "no point");
  EXPECT_EQ(Axis::parse("epsilon", "0; 0,1; 0,3").values, Axis::parse("epsilon", "0,0.1,0.3").values);
}

}  // namespace
}  // namespace tourlab
