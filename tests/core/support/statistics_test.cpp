#include "core/support/statistics.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace tourlab {
namespace {

TEST(Statistics, TTestMatchesStudentsSleepData) {
  // The differences of Student (1908), for which R's t.test gives p = 0.002833 and 0.7001 to 2.4599.
  const std::vector differences{1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4};
  EXPECT_NEAR(computeTwoSidedPValue(differences).value_or(1), 0.002833, 1e-6);
  EXPECT_NEAR(computeMean(differences) - computeMeanInterval95(differences).value_or(0), 0.7001, 1e-4);
  EXPECT_FALSE(computeTwoSidedPValue(std::vector{1.0}));
  EXPECT_EQ(computeTwoSidedPValue(std::vector{0.0, 0.0}), 1);
}

TEST(Statistics, MatchesStudentTTables) {
  const std::vector<double> values{1, 2, 3, 4, 5};
  EXPECT_NEAR(computeMeanInterval95(values).value_or(0), 2.776445 * std::sqrt(0.5), 1e-5);
  EXPECT_FALSE(computeMeanInterval95(std::vector{1.0}));
  // The differences have t = -4.243 with 4 degrees of freedom.
  EXPECT_NEAR(computePairedPValue(std::vector<double>(5), values), 0.006618, 1e-6);
  EXPECT_EQ(computePairedPValue(values, values), 1);
  EXPECT_EQ(computeQuartiles({4, 1, 2, 3}), (std::array<double, 5>{1, 1.75, 2.5, 3.25, 4}));
}

TEST(Statistics, HolmAdjustmentMatchesR) {
  // p.adjust(c(0.01, 0.04, 0.03, 0.005), "holm")
  const std::vector expected{0.03, 0.06, 0.06, 0.02};
  const std::vector<double> adjusted =
      adjustByHolm(std::vector<WeightedPValue>{{0.01}, {0.04}, {0.03}, {0.005}});
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(adjusted.at(i), expected[i], 1e-12);
  // The first hypothesis has half of the error rate, and the others a quarter each.
  EXPECT_NEAR(adjustByHolm(std::vector<WeightedPValue>{{0.01, 1}, {0.2, 0.5}, {0.9, 0.5}}).front(), 0.02,
              1e-12);
}

TEST(Statistics, TrendMatchesSciPy) {
  // scipy.stats.linregress(range(6), values)
  const Trend trend = fitTrend(std::vector{9.0, 8.5, 8.7, 7.9, 8.1, 7.2});
  EXPECT_NEAR(trend.slope, -0.3142857, 1e-7);
  EXPECT_NEAR(trend.pValue.value_or(1), 0.0110041, 1e-7);
}

}  // namespace
}  // namespace tourlab
