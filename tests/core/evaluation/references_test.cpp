#include "core/evaluation/comparison_table.h"
#include "core/evaluation/reference_cache.h"
#include "core/support/error.h"
#include "core/support/files.h"
#include "tests/support/expectations.h"

namespace tourlab {
namespace {

using Kind = Reference::Kind;

TEST(References, AreReadFromTheCacheUnlessItIsCorrupt) {
  const auto set = generateTestSet({Distribution::Ring, 8, 2, 77});
  const References fresh = solveReferences(set, ReferenceSolver::Exact, {});
  EXPECT_EQ(fresh[1].kind, Kind::Proven);
  EXPECT_NEAR(fresh[1].length, testing::computeBruteForceOptimum(set[1]), 1e-12);

  const auto fillCache = [](std::string_view content) {
    for (const auto& entry : std::filesystem::directory_iterator(getCacheDirectory() / "references"))
      writeFileAtomically(entry, content);
  };
  EXPECT_EQ(solveReferences(set, ReferenceSolver::Exact, {}), fresh);
  fillCache("instance,length\n0,1\n1,2\n");
  EXPECT_EQ(solveReferences(set, ReferenceSolver::Exact, {})[1].length, 2);
  EXPECT_EQ(solveReferences(set, ReferenceSolver::Lk, {})[1], (Reference{fresh[1].length, Kind::Heuristic}));
  fillCache("instance,length\n0,x\n");
  EXPECT_EQ(solveReferences(set, ReferenceSolver::Exact, {}), fresh);
}

TEST(References, CancelledCallsKeepTheirProgress) {
  const auto instances = generateTestSet({Distribution::Uniform, 8, 6, 78});
  // Each call is cancelled once it has solved two more instances than the previous one.
  for (const std::size_t solvedCount : {2, 4}) {
    std::stop_source stopSource;
    const auto onProgress = [&](double fraction) {
      if (std::round(fraction * 6) >= static_cast<double>(solvedCount)) stopSource.request_stop();
    };
    EXPECT_THROW(solveReferences(instances, ReferenceSolver::Exact, {1, stopSource.get_token(), onProgress}),
                 Cancelled);
    const ReferenceCache cache(instances, ReferenceSolver::Exact);
    for (std::size_t i = 0; i < solvedCount; ++i)
      EXPECT_NEAR(cache.findLength(i).value_or(0), testing::computeBruteForceOptimum(instances[i]), 1e-12);
    EXPECT_FALSE(cache.findLength(solvedCount));
  }
}

TEST(References, OnlyProvenSolutionsReplaceHeuristicReferences) {
  const Evaluation partly{"exact", {{{0}, 10, 10}, {{0}, 21, 19}}, {0, 0}, {"a", "b"}, {0, 7}};
  References references{{11, Kind::Heuristic}, {20, Kind::Heuristic}};
  applyProvenOptima(partly, references);
  EXPECT_EQ(references, (References{{10, Kind::Proven}, {20, Kind::Heuristic}}));
  EXPECT_EQ(describeReferences(references), "the lk heuristic");
  EXPECT_EQ(summariseEvaluation(partly, references).meanGap, 2.5);
  EXPECT_CONTAINS(formatSolutionsCsv(partly, references),
                  "\n7,1,exact,21,20,5,0.000000,1,heuristic,19,false,b\n");
  References none;
  applyProvenOptima(partly, none);
  EXPECT_TRUE(none.empty());
}

}  // namespace
}  // namespace tourlab
