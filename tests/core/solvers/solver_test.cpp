#include "core/solvers/solver.h"

#include <thread>

#include "core/evaluation/evaluation.h"
#include "core/formats/dataset.h"
#include "core/formats/length_table.h"
#include "core/solvers/exact.h"
#include "core/solvers/fixed_edges.h"
#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

constexpr std::array kSolvers{Solver::Nearest, Solver::Insertion, Solver::TwoOpt, Solver::Lk, Solver::Exact};

Instance generateUniformInstance(int cityCount, int seed = 1) {
  return generateTestSet({Distribution::Uniform, cityCount, 1, seed}).front();
}

// Any metric, with ties, duplicates, matrices that break the triangle inequality, and fixed edges.
Instance generateDegenerateInstance(int cityCount, Random& random) {
  Instance instance{.cityCount = cityCount,
                    .metric = static_cast<Metric>(random.nextIndex(static_cast<int>(Metric::Explicit) + 4))};
  if (instance.metric >= Metric::Explicit && instance.metric != Metric::Euclidean3d) {
    instance.metric = Metric::Explicit;
    instance.weights.resize(Instance::getWeightIndex(cityCount, 0));
    const double unit = random.nextIndex(2) == 0 ? 1 : 0.37;
    for (double& weight : instance.weights) weight = unit * (random.nextIndex(30) - 2);
  } else {
    const int side = random.nextIndex(2) == 0 ? 4 : 80;
    const auto sampleCoordinate = [&] { return 1.0 * random.nextIndex(side); };
    for (int i = 0; i < cityCount; ++i)
      instance.points.push_back({sampleCoordinate(), sampleCoordinate(),
                                 hasThreeCoordinates(instance.metric) ? sampleCoordinate() : 0});
  }
  Tour shuffled = makeIdentityTour(cityCount);
  for (int i = 1; i < cityCount; ++i) std::swap(shuffled[i], shuffled[random.nextIndex(i + 1)]);
  const double fixedEdgeFraction = random.nextIndex(2) == 0 ? 0 : random.nextUniform(0, 1.1);
  for (int i = 0; i < cityCount && cityCount > 2; ++i) {
    if (random.nextUniform() < fixedEdgeFraction)
      instance.fixedEdges.emplace_back(shuffled[i], shuffled[(i + 1) % cityCount]);
  }
  return instance;
}

TEST(Solvers, ToursAreValidAndExactMatchesBruteForce) {
  for (int seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, RandomStream::Test);
    const Instance instance = generateDegenerateInstance(1 + seed % 9, random);
    const double optimum = testing::computeBruteForceOptimum(instance);
    for (const Solver solver : kSolvers) {
      const Solution solution = solveInstance(solver, instance);
      ASSERT_TRUE(isPermutation(solution.tour, instance.cityCount));
      EXPECT_TRUE(usesFixedEdges(instance, solution.tour));
      EXPECT_GE(solution.length, optimum - 1e-7);
      EXPECT_EQ(solution.isProvenOptimal(), solver == Solver::Exact);
      EXPECT_TRUE(solver != Solver::Exact || solution.length <= optimum + 1e-7);
    }
  }
}

// `lk` usually supplies the optimum, which would hide a search that prunes too much.
TEST(Exact, FindsOptimumFromIdentityTour) {
  const solvers::Deadline noDeadline({});
  for (int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed, RandomStream::Validation);
    const Instance instance = seed < 140 ? generateDegenerateInstance(seed < 100 ? 8 : 24, random)
                                         : generateUniformInstance(45, seed);
    const Tour initialTour = solvers::FixedEdges(instance).applyToTour(makeIdentityTour(instance.cityCount));
    const Solution solution = solvers::runBranchAndCut(
        instance, solvers::CandidateLists(instance, noDeadline), initialTour, noDeadline);
    EXPECT_TRUE(solution.isProvenOptimal());
    EXPECT_TRUE(usesFixedEdges(instance, solution.tour));
    EXPECT_NEAR(solution.length,
                instance.cityCount == 8 ? testing::computeBruteForceOptimum(instance)
                                        : solveInstance(Solver::Exact, instance).length,
                1e-6);
  }
}

TEST(Exact, TimeoutReturnsLowerBoundWithoutProof) {
  const Instance instance = generateUniformInstance(1500);
  const Solution solution = solveInstance(Solver::Exact, instance, {.seconds = 0.05});
  EXPECT_TRUE(isPermutation(solution.tour, 1500));
  EXPECT_FALSE(solution.isProvenOptimal());
  EXPECT_GT(solution.lowerBound, 0.7 * solution.length);
  EXPECT_LT(solution.lowerBound, solveInstance(Solver::Lk, instance).length);
}

TEST(Nearest, EveryStepMovesToNearestUnvisitedCity) {
  for (const Metric metric : {Metric::Euclidean, Metric::GreatCircle, Metric::Man2d}) {
    Instance instance = generateUniformInstance(300);
    instance.metric = metric;
    for (Point& point : instance.points) point = {360 * point.x - 180, 170 * point.y - 85};
    const Tour tour = solveInstance(Solver::Nearest, instance).tour;
    for (std::size_t i = 1; i < tour.size(); ++i) {
      for (std::size_t later = i; later < tour.size(); ++later)
        ASSERT_LE(instance.getDistance(tour[i - 1], tour[i]), instance.getDistance(tour[i - 1], tour[later]));
    }
  }
}

TEST(TwoOpt, LeavesNoImprovingExchange) {
  const Instance instance = generateTestSet({Distribution::Clustered, 200, 1, 3}).front();
  const Tour tour = solveInstance(Solver::TwoOpt, instance).tour;
  const auto getDistanceBetween = [&](std::size_t i, std::size_t j) {
    return instance.getDistance(tour[i % 200], tour[j % 200]);
  };
  for (std::size_t i = 0; i < 200; ++i) {
    for (std::size_t j = 0; j < i; ++j)
      ASSERT_LE(getDistanceBetween(i, i + 1) + getDistanceBetween(j, j + 1),
                getDistanceBetween(i, j) + getDistanceBetween(i + 1, j + 1) + 1e-9);
  }
}

TEST(Solvers, MeanLengthsAt100CitiesMatchPublishedValues) {
  const auto set = generateTestSet({Distribution::Uniform, 100, 200, 1234});
  const References references = solveReferences(set, ReferenceSolver::Lk, {});
  const auto summariseSolver = [&](Solver solver) {
    return summariseEvaluation(evaluateMethod(SolverMethod{solver}, set, {}), references);
  };
  EXPECT_NEAR(summariseSolver(Solver::Lk).meanLength, 7.76, 0.04);
  EXPECT_EQ(summariseSolver(Solver::Lk).meanGap, 0) << "lk is deterministic";
  EXPECT_NEAR(summariseSolver(Solver::Insertion).meanGap.value_or(0), 7.59, 0.4);
  EXPECT_NEAR(summariseSolver(Solver::Nearest).meanGap.value_or(0), 25, 1.5);
}

TEST(Solvers, DuplicateCollinearCitiesGiveOptimalLength) {
  std::vector<Point> points;
  points.reserve(3000);
  for (int i = 0; i < 3000; ++i) points.push_back({1.0 * (i * 37 % 101), 5});
  for (const Solver solver : {Solver::Nearest, Solver::Insertion, Solver::TwoOpt, Solver::Lk}) {
    EXPECT_EQ(solveInstance(solver, Instance::fromPoints(points)).length, 200);
  }
}

TEST(Solvers, StopRequestThrowsCancelled) {
  const Instance instance = generateUniformInstance(3000);
  for (const Solver solver : kSolvers) {
    std::stop_source source;
    if (solver < Solver::Lk) source.request_stop();
    const std::jthread stopThread([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
      source.request_stop();
    });
    EXPECT_THROW(solveInstance(solver, instance, {1000, source.get_token()}), Cancelled);
  }
}

// `path` lists the optimal lengths of the first instances of the standard uniform test set.
void expectOptimalLengths(const std::filesystem::path& path, int cityCount, int instanceCount) {
  const auto instances = generateTestSet({Distribution::Uniform, cityCount, instanceCount, 1234});
  const LengthRows optima = parseLengthRows(readFile(path));
  const Evaluation exact = evaluateMethod(SolverMethod{Solver::Exact}, instances, {});
  for (int i = 0; i < instanceCount; ++i)
    EXPECT_NEAR(exact.solutions[i].lowerBound.value_or(0), optima.at(i).length, 1e-8) << path << " " << i;
}

void expectNearOptimumWithFixedEdges(const std::filesystem::path& path, double optimum) {
  const Instance instance = readDataset(path).instances.at(0);
  ASSERT_FALSE(instance.fixedEdges.empty());
  const Solution solution = solveInstance(Solver::Lk, instance);
  EXPECT_TRUE(usesFixedEdges(instance, solution.tour));
  EXPECT_GE(solution.length, optimum);
  EXPECT_LT(solution.length, 1.01 * optimum);
}

TEST(Solvers, MatchIndependentlyComputedOptima) {
  const auto directory = testing::getSourceDirectory() / "tests/data/solvers";
  expectOptimalLengths(directory / "uniform12_optimal.csv", 12, 20);
  expectNearOptimumWithFixedEdges(directory / "grid_fixed_edge.tsp", 10'082);
}

TEST(Solvers, MatchPublishedOptima) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const int cityCount : {10, 20, 50})
    expectOptimalLengths(
        testing::getSharedDataDirectory() / fmt::format("uniform/tsp{}_optimal.csv", cityCount), cityCount,
        100);
  expectNearOptimumWithFixedEdges(testing::getSharedDataDirectory() / "tsplib/linhp318.tsp", 45'214);
}

// A cases.csv has the columns file, cities, optimal_length, metric and the expected part of an error message.
void expectCasesHold(const std::filesystem::path& directory) {
  const auto cases = testing::parseCsvRows(readFile(directory / "cases.csv"));
  ASSERT_GT(cases.size(), 1);
  for (const auto& row : std::span(cases).subspan(1)) {
    SCOPED_TRACE(row[0]);
    const std::string errorMessage = testing::captureInputError([&] {
      const Instance instance = readDataset(directory / row[0]).instances.at(0);
      ASSERT_EQ(row[4], "") << "expected an error";
      EXPECT_EQ(instance.cityCount, std::stoi(row[1]));
      EXPECT_NEAR(solveInstance(Solver::Exact, instance).length, std::stod(row[2]), 1e-6);
    });
    EXPECT_EQ(errorMessage.empty(), row[4].empty()) << errorMessage;
    EXPECT_CONTAINS(errorMessage, row[4]);
  }
}

TEST(InputCases, FixturesGiveExpectedOptimumOrError) {
  expectCasesHold(testing::getSourceDirectory() / "tests/data/solvers");
}

TEST(InputCases, UserFilesGiveExpectedOptimumOrError) {
  SKIP_WITHOUT_SHARED_DATA();
  expectCasesHold(testing::getSharedDataDirectory() / "user-files");
}

TEST(InputCases, UserFormatsGiveExpectedOptimumOrError) {
  SKIP_WITHOUT_SHARED_DATA();
  expectCasesHold(testing::getSharedDataDirectory() / "user-formats");
}

}  // namespace
}  // namespace tourlab
