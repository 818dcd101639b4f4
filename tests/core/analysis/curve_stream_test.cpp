#include "core/analysis/curve_stream.h"

#include <algorithm>

#include "core/support/files.h"
#include "core/support/random.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

using Samples = std::vector<CurveSample>;

CurveSource makeSource(const Samples& samples) {
  return [samples](const std::stop_token&) -> CurveReader {
    return [samples, index = std::size_t{0}]() mutable {
      return index < samples.size() ? std::optional(samples[index++]) : std::nullopt;
    };
  };
}

Samples readSamples(const CurveReader& readSample) {
  Samples samples;
  while (const std::optional<CurveSample> sample = readSample()) samples.push_back(*sample);
  return samples;
}

TEST(CurveStream, SmoothingKeepsASlopeAndRemovesAlternatingNoise) {
  Samples samples;
  for (int i = 0; i < 1000; ++i) samples.push_back({1.0 * i, i + (i % 2 == 0 ? 5.0 : -5.0)});
  const Samples smoothed = readSamples(smoothCurve(makeSource(samples), 0.1)({}));
  ASSERT_EQ(smoothed.size(), samples.size());
  for (const int x : {30, 500, 950}) EXPECT_NEAR(smoothed[x].y, x, 0.1);
}

TEST(CurveStream, AverageCoversOnlyTheCommonRangeAndInterpolates) {
  const CurveSource average =
      averageCurves({makeSource({{-1, 7}, {0, 1}, {1, 3}, {2, 5}, {3, 9}}), makeSource({{0, 3}, {2, 1}})});
  EXPECT_EQ(readSamples(average({})), (Samples{{0, 2, 1, 3}, {1, 2.5, 2, 3}, {2, 3, 1, 5}}));
}

TEST(CurveStream, InstanceCountFollowsEditsAndTrainingGapUsesTheValidationReference) {
  const testing::TemporaryDirectory directory;
  Plan plan(testing::makeTinyConfig());
  plan.addEdits(1, {{"batch-size", "100"}});
  const std::vector<MetricsRow> rows{{1, 0.5, {.trainLength = 8, .criticLoss = {}}, 6, 50},
                                     {2, 0.75, {.trainLength = 5, .criticLoss = {}}}};
  writeFileAtomically(directory / "metrics.csv", formatMetricsCsv(rows));
  const MetricsSource metrics = openMetricsFile(directory / "metrics.csv");
  EXPECT_EQ(readSamples(selectCurve(metrics, plan, CurveMetric::TrainGap, XAxis::Instances)({})),
            (Samples{{8, 100}, {108, 25}}));
  EXPECT_EQ(readSamples(selectCurve(metrics, plan, CurveMetric::ValidationReward, XAxis::Seconds)({})),
            (Samples{{0.5, -6}}));
}

TEST(CurveStream, FileReaderYieldsEachStepOnceIfTheFileIsRewrittenAndExtended) {
  const testing::TemporaryDirectory directory;
  const auto writeRows = [&](std::int64_t rowCount, double seconds) {
    std::vector<MetricsRow> rows;
    for (std::int64_t step = 1; step <= rowCount; ++step) rows.push_back({step, seconds});
    writeFileAtomically(directory / "metrics.csv", formatMetricsCsv(rows));
  };
  writeRows(10'000, 1);
  const CurveSource curve = selectCurve(openMetricsFile(directory / "metrics.csv"),
                                        Plan(testing::makeTinyConfig()), CurveMetric::Entropy, XAxis::Step);
  const CurveReader readSample = curve({});
  EXPECT_EQ(readSample().value().x, 1);
  writeRows(12'000, 10);
  const Samples remaining = readSamples(readSample);
  ASSERT_EQ(remaining.size(), 9999);
  for (std::size_t i = 0; i < remaining.size(); ++i) ASSERT_EQ(remaining[i].x, i + 2);

  writeRows(5000, 1);
  EXPECT_CONTAINS(testing::captureInputError([&] { readSamples(curve({})); }), "truncated to step 5000");
}

TEST(CurveStream, CollectingKeepsShortCurvesWholeAndTheExtremesOfLongOnes) {
  constexpr std::size_t kMaxPointCount = 64;
  Random random(3, RandomStream::Test);
  for (const std::size_t count : {0, 1, 2, 63, 64, 65, 1000, 4097}) {
    Samples samples;
    for (std::size_t i = 0; i < count; ++i)
      samples.push_back(
          {static_cast<double>(i), static_cast<double>(random.nextIndex(count > 100 ? 1000 : 3))});
    const Curve curve = collectCurve(makeSource(samples), kMaxPointCount, {}).mean;
    const std::vector<CurvePoint>& points = curve.getPoints();
    EXPECT_TRUE(count <= kMaxPointCount ? points.size() == count : points.size() <= kMaxPointCount + 2);
    EXPECT_TRUE(std::ranges::is_sorted(points, {}, &CurvePoint::x));
    for (const auto& [x, y] : points) EXPECT_EQ(samples.at(std::lround(x)).y, y);
    // No sample is outside the range of the kept points within one bucket's width of it.
    const double maxBucketWidth = 4.0 * static_cast<double>(count) / kMaxPointCount + 2;
    for (const CurveSample& sample : samples) {
      for (const double sign : {-1, 1}) {
        EXPECT_TRUE(std::ranges::any_of(points, [&](const CurvePoint& point) {
          return std::abs(point.x - sample.x) <= maxBucketWidth && sign * point.y >= sign * sample.y;
        }));
      }
    }
  }
}

}  // namespace
}  // namespace tourlab
