#include "core/evaluation/comparison.h"

#include "core/evaluation/comparison_table.h"
#include "core/evaluation/reference_file.h"
#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

class ReferenceFile : public ::testing::Test {
 protected:
  References readText(std::string_view text, std::span<const Instance> instances) const {
    writeFileAtomically(directory_ / "lengths.csv", text);
    return readReferenceFile(directory_ / "lengths.csv", instances);
  }

 private:
  testing::TemporaryDirectory directory_;
};

TEST_F(ReferenceFile, MatchesSelectedInstancesBySourceIndex) {
  const auto instances = generateTestSet({Distribution::Uniform, 5, 4, 1});
  const References references =
      readText("instance,length\n3,30\n0,1\n2,20\n", std::vector{instances[3], instances[2]});
  EXPECT_EQ(references.at(0).length, 30);
  EXPECT_EQ(references.at(1).length, 20);
  EXPECT_INPUT_ERROR(readText("instance,length\n0,1\n", std::vector{instances[1]}),
                     "no length for instance 1");
}

TEST_F(ReferenceFile, RejectsNonPositiveLengthsUnlessTheOptimumIsZero) {
  const std::vector triangle{Instance::fromPoints({{0, 0}, {3, 0}, {0, 4}})};
  const std::vector coincident{Instance::fromPoints({{1, 1}, {1, 1}, {1, 1}})};
  EXPECT_INPUT_ERROR(readText("instance,length\n0,0\n", triangle), "line 2: length 0 is not a possible");
  EXPECT_INPUT_ERROR(readText("instance,length\n0,-3\n", triangle), "line 2: length -3 is not a possible");
  EXPECT_INPUT_ERROR(readText("instance,length\n0,-3\n", coincident), "length -3");
  EXPECT_EQ(readText("instance,length\n0,0\n", coincident).at(0).length, 0);
}

TEST_F(ReferenceFile, SolutionsOfAnyMethodsReadBackAsTheShortestLengths) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed, RandomStream::Test, 0, 0);
    const auto instances =
        generateTestSet({Distribution::Mixed, 1 + random.nextIndex(40), 1 + random.nextIndex(4), seed});
    std::vector<Method> methods{SolverMethod{Solver::Nearest}, SolverMethod{Solver::Insertion}};
    methods.resize(1 + random.nextIndex(2));
    const auto source = random.nextIndex(2) == 0 ? ReferenceSource::None : ReferenceSource::Lk;
    Comparison comparison = runComparison(methods, instances, {source}, {});
    comparison.evaluations.front().method = std::array{"a b", "=x;y", "\"q\", z|w"}.at(seed % 3);
    const References references =
        readText(formatSolutionsCsv(comparison.evaluations, comparison.references), instances);
    for (std::size_t i = 0; i < instances.size(); ++i) {
      EXPECT_EQ(references.at(i).length, std::min(comparison.evaluations.front().solutions[i].length,
                                                  comparison.evaluations.back().solutions[i].length))
          << "seed " << seed;
    }
  }
}

TEST_F(ReferenceFile, RejectsSolutionsOfAnotherInput) {
  const auto instances = generateTestSet({Distribution::Uniform, 9, 2, 1});
  const std::string csv = formatSolutionsCsv(evaluateMethod(SolverMethod{Solver::Lk}, instances, {}), {});
  EXPECT_INPUT_ERROR(readText(csv, generateTestSet({Distribution::Uniform, 9, 2, 2})),
                     "line 2: is for another input");
  EXPECT_INPUT_ERROR(readText(csv, generateTestSet({Distribution::Uniform, 8, 2, 1})),
                     "its tour has 9 cities");
}

TEST(Comparison, AutomaticReferencesUseSuppliedToursUntilAnOptimumIsProven) {
  std::vector instances{Instance::fromPoints({{0, 0}, {30, 40}, {30, 0}, {0, 40}})};
  instances[0].suppliedTour = {0, 1, 2, 3};
  const auto getReference = [&](Solver solver, ReferenceSource source) {
    return runComparison({SolverMethod{solver}}, instances, {source}, {}).references.at(0);
  };
  EXPECT_EQ(getReference(Solver::Nearest, ReferenceSource::Automatic),
            (Reference{180, Reference::Kind::Supplied}));
  EXPECT_EQ(getReference(Solver::Exact, ReferenceSource::Automatic),
            (Reference{140, Reference::Kind::Proven}));
  EXPECT_EQ(getReference(Solver::Nearest, ReferenceSource::Lk).length, 140);
}

}  // namespace
}  // namespace tourlab
