// Regret, curves, diagnoses and differences, against brute force and worked examples.

#include <numeric>

#include "core/analysis/curves.h"
#include "core/analysis/diagnosis.h"
#include "core/analysis/regret.h"
#include "core/analysis/run_differences.h"
#include "core/evaluation/evaluation.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

using testing::makeTinyConfig;

Tour makeShuffledTour(int cityCount, Random& random) {
  Tour tour = makeIdentityTour(cityCount);
  for (int i = cityCount - 1; i > 0; --i) std::swap(tour[i], tour[random.nextIndex(i + 1)]);
  return tour;
}

double findBestCompletionLength(const Instance& instance, Tour tour, int visitedCount) {
  std::sort(tour.begin() + visitedCount, tour.end());
  double best = computeTourLength(instance, tour);
  while (std::next_permutation(tour.begin() + visitedCount, tour.end()))
    best = std::min(best, computeTourLength(instance, tour));
  return best;
}

TEST(Regret, MatchesBruteForceAtEveryStep) {
  Random random(1, RandomStream::Test);
  for (int trial = 0; trial < 42; ++trial) {
    const int cityCount = 2 + trial % 7;
    Instance instance = generateTestSet({Distribution::Mixed, cityCount, 1, trial}).front();
    if (trial % 2 == 0) {
      instance.metric = Metric::Euc2d;
      for (Point& point : instance.points) point = {20 * point.x, 20 * point.y};
    }
    if (trial % 3 == 0) {
      instance.metric = Metric::Explicit;
      for (int pair = 0; pair < cityCount * (cityCount - 1) / 2; ++pair)
        instance.weights.push_back(random.nextIndex(50));
    }
    const Tour tour = makeShuffledTour(cityCount, random);
    const Regret regret = measureRegret(instance, tour, makeShuffledTour(cityCount, random), 60, {});
    ASSERT_TRUE(regret.isExact);
    EXPECT_NEAR(regret.bestLength, testing::computeBruteForceOptimum(instance), 1e-9);
    for (int step = 1; step < cityCount; ++step) {
      EXPECT_NEAR(
          regret.stepRegrets[step - 1],
          findBestCompletionLength(instance, tour, step + 1) - findBestCompletionLength(instance, tour, step),
          1e-9)
          << trial << ' ' << step;
      const auto candidates = std::span(tour).subspan(step);
      const std::vector<double> regrets =
          measureCandidateRegrets(instance, tour, regret, step, candidates, 60, {});
      for (int i = 0; i < std::ssize(candidates); ++i) {
        Tour alternative = tour;
        std::swap(alternative[step], alternative[step + i]);
        EXPECT_NEAR(regrets[i],
                    findBestCompletionLength(instance, alternative, step + 1) -
                        findBestCompletionLength(instance, tour, step),
                    1e-9);
        EXPECT_TRUE(candidates[i] != regret.getBestCity(step) || regrets[i] == 0);
      }
    }
  }
}

TEST(Regret, HeuristicRegretSumsToTheExcessAndIsCloseToExactRegret) {
  const Instance instance = generateTestSet({Distribution::Uniform, 40, 1, 3}).front();
  const Tour tour = solveInstance(Solver::Nearest, instance).tour;
  const Regret estimate = measureRegret(instance, tour, {}, 0, {});
  const Regret proof = measureRegret(instance, tour, {}, 60, {});
  const double excessLength =
      computeTourLength(instance, tour) - solveInstance(Solver::Exact, instance).length;
  EXPECT_FALSE(estimate.isExact);
  EXPECT_NEAR(std::reduce(proof.stepRegrets.begin(), proof.stepRegrets.end()), excessLength, 1e-9);
  EXPECT_NEAR(std::reduce(estimate.stepRegrets.begin(), estimate.stepRegrets.end()),
              computeTourLength(instance, tour) - estimate.bestLength, 1e-9);
  EXPECT_GE(std::ranges::min(estimate.stepRegrets), 0);
  for (std::size_t i = 0; i < proof.stepRegrets.size(); ++i)
    EXPECT_NEAR(estimate.stepRegrets[i], proof.stepRegrets[i], 0.1 * excessLength);
  EXPECT_FALSE(measureRegret(instance, tour, {}, 1e-9, {}).isExact) << "a proof that times out is not exact";
}

TEST(Curve, DownsamplingKeepsEachBucketsExtremes) {
  Random random(2, RandomStream::Test);
  std::vector<CurvePoint> points(20'000);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {static_cast<double>(i), random.nextNormal()};
  const auto downsampled = Curve(points).downsample(1000, 19'000, 36);
  ASSERT_EQ(downsampled.size(), 2 + 2 * 36);
  EXPECT_TRUE(std::ranges::is_sorted(downsampled, {}, &CurvePoint::x));
  for (std::size_t first = 1000; first < 19'000; first += 500) {
    const auto [lowest, highest] =
        std::ranges::minmax(std::span(points).subspan(first, 500), {}, &CurvePoint::y);
    EXPECT_EQ(std::ranges::count(downsampled, lowest) + std::ranges::count(downsampled, highest), 2);
  }
  EXPECT_EQ(Curve(points).downsample(9.5, 12.5, 100), std::vector(points.begin() + 9, points.begin() + 14));
}

TEST(Diagnosis, ReportsEachFailureModeAndNothingForAHealthyRun) {
  constexpr double kNearest = 4.5;
  const auto diagnoseValidations = [](const std::vector<double>& validations, double entropy) {
    std::vector<MetricsRow> rows;
    for (std::size_t step = 1; step <= 50 * validations.size(); ++step) {
      rows.push_back({static_cast<std::int64_t>(step),
                      0,
                      {.criticLoss = {}, .entropy = entropy},
                      step % 50 == 0 ? std::optional(validations[step / 50 - 1]) : std::nullopt});
    }
    return diagnoseRows(rows, makeTinyConfig({{"steps", "300"}}), kNearest);
  };
  EXPECT_EQ(diagnoseValidations({9, 5, 4.2, 4.0}, 0.01), "");
  EXPECT_EQ(diagnoseValidations({9, 5}, 1), "") << "too few steps";
  EXPECT_EQ(diagnoseValidations({9, 4.1, 4.0, 6.0}, 1), "") << "one spike";
  EXPECT_CONTAINS(diagnoseValidations({9, 4.0, 5.0, 6.0}, 1),
                  "diverging: its validation tours are 50% longer than at step 100");
  EXPECT_CONTAINS(diagnoseValidations({9, 9}, 0.001), "collapsed");
  EXPECT_CONTAINS(diagnoseValidations({9, 6, 5}, 1), "no better than nearest neighbour");
}

TEST(RunDifferences, ListOnlyWhatDiffersAndGroupSeeds) {
  const testing::TemporaryDirectory directory;
  std::vector<RunDirectory> runs;
  for (const Settings& settings :
       std::vector<Settings>{{}, {{"seed", "2"}, {"heads", "2"}}, {{"seed", "3"}}, {}})
    runs.push_back(RunDirectory::create(directory / std::to_string(runs.size()), makeTinyConfig(settings)));
  runs[2] = runs[2].applyEdits(4, {{"batch-size", "9"}});
  EXPECT_EQ(findDifferingSettings(runs),
            (std::vector<std::vector<std::string>>{{"batch-size", "8", "8", "8 → 9 after 4", "8"},
                                                   {"seed", "1", "2", "3", "1"}}));
  EXPECT_EQ(groupBySeed(runs), (std::vector<std::vector<std::size_t>>{{0, 1}, {2}, {3}}));
}

TEST(PairedDifference, MatchesStudentsSleepData) {
  const auto difference =
      computePairedDifference({.gaps = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}},
                              {.gaps = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0}});
  EXPECT_NEAR(difference.mean, 1.58, 1e-9);
  EXPECT_NEAR(difference.interval.value(), 0.8799, 1e-4);
  EXPECT_TRUE(difference.isSignificant());
}

}  // namespace
}  // namespace tourlab
