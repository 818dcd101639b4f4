#include "core/formats/dataset.h"
#include "core/formats/numpy.h"
#include "core/formats/safetensors.h"
#include "core/problem/generators.h"
#include "tests/core/formats/format_fixtures.h"

namespace tourlab {
namespace {

template <class Number>
std::string makeNpy(const std::string& type, const std::string& shape, const std::vector<Number>& values,
                    const std::string& fortran = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }\n";
  return "\x93NUMPY" + std::string{1, 0, static_cast<char>(header.size()), 0} + header +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
}

std::vector<Instance> parseInstances(const std::string& bytes) {
  return parseDataset(bytes, "set").instances;
}

TEST(Numpy, ReadsEachTypeAndOrder) {
  const std::vector<Point> second{{5, 6}, {7, 8}};
  EXPECT_EQ(parseInstances(makeNpy<float>("<f4", "2, 2, 2", {1, 2, 3, 4, 5, 6, 7, 8})).at(1).points, second);
  EXPECT_EQ(parseInstances(makeNpy<double>("<f8", "2, 2, 2", {1, 5, 3, 7, 2, 6, 4, 8}, "True")).at(1).points,
            second);
  EXPECT_EQ(parseInstances(makeNpy<std::int64_t>("<i8", "2, 2", {5, 6, 7, 8})).at(0).points, second);
  EXPECT_EQ(
      parseInstances(makeNpy<std::int32_t>(">i4", "2, 2", {5 << 24, 6 << 24, 7 << 24, 8 << 24})).at(0).points,
      second);
}

TEST(Numpy, RejectsInvalidShapeBeforeAllocation) {
  EXPECT_INPUT_ERROR(parseInstances(makeNpy<float>("<f4", "1000000, 40, 2", {1, 2})), "is truncated");
  EXPECT_INPUT_ERROR(parseInstances(makeNpy<float>("<f4", "9223372036854775807, 1000000, 2", {1, 2})),
                     "is truncated");
  EXPECT_INPUT_ERROR(parseInstances(makeNpy<float>("<f4", "1, 3", {1, 2, 3})), "shape");
  EXPECT_INPUT_ERROR(parseInstances(makeNpy<float>("|O", "1, 2", {1, 2})), "type");
  EXPECT_INPUT_ERROR(parseInstances(makeNpy<float>("<f4", "1, 2", {1, NAN})), "not a number");
}

TEST(Numpy, WrittenSetReadsBackAndEveryTruncationIsRejected) {
  const auto set = generateTestSet({Distribution::Ring, 3, 4, 1});
  const std::string bytes = encodeNpz(set);
  EXPECT_TRUE(std::ranges::equal(parseInstances(bytes), set, {}, &Instance::points, &Instance::points));
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_INPUT_ERROR(parseInstances(bytes.substr(0, size)), "set: ");
  EXPECT_INPUT_ERROR(encodeNpz(std::vector{Instance::fromPoints({{1, 2}}, Metric::GreatCircle)}),
                     "cannot keep the metric");
}

TEST(Numpy, WrittenSetHasAConstantTimestamp) {
  const auto set = generateTestSet({Distribution::Ring, 3, 4, 1});
  const std::string bytes = encodeNpz(set);
  const std::string dosEpoch{0, 0, 0x21, 0};
  EXPECT_EQ(bytes.substr(10, 4), dosEpoch) << "the local header";
  EXPECT_EQ(bytes.substr(bytes.rfind("PK\1\2") + 12, 4), dosEpoch) << "the central directory";
  EXPECT_EQ(encodeNpz(set), bytes);
}

TEST(Numpy, CompressedArchiveFromNumpyMatchesTheUniformGenerator) {
  const auto instances = parseInstances(testing::readFormatFixture("uniform_seed_1234.npz"));
  const auto expected = generateTestSet({Distribution::Uniform, 5, 2, 1234});
  EXPECT_NEAR(computeEuclideanDistance(instances.at(1).points.at(4), expected[1].points[4]), 0, 1e-7);
}

TEST(Numpy, BareArrayOfPossibleDegreesRequiresACoordinateSystem) {
  const std::vector<double> values{50.94, 6.96, 50.73, 7.1, 51.22, 6.77, 50.78, 6.08};
  EXPECT_THROW(parseInstances(makeNpy("<f8", "4, 2", values)), AmbiguousCoordinatesError);
  EXPECT_EQ(parseInstances(makeNpy("<f8", "1, 4, 2", values)).at(0).metric, Metric::Euclidean);
  EXPECT_EQ(
      testing::parseFirstInstance(makeNpy("<f8", "4, 2", values), {CoordinateSystem::LatLon}).points.at(0),
      (Point{6.96, 50.94}));
}

TEST(TourLines, SuppliedToursAreParsedAndValidated) {
  const auto set = parseInstances("0 0 1 0 1 1 output 1 3 2 1\n\n0 0 2 0 2 2 0 2 output 1 2 3 4\n");
  EXPECT_EQ(set.at(0).suppliedTour, (Tour{0, 2, 1}));
  EXPECT_EQ(computeTourLength(set.at(1), set.at(1).suppliedTour), 8);
  EXPECT_INPUT_ERROR(parseInstances("0 0 1 0 output 1 2 1\n0 0 1"), "line 2");
  EXPECT_INPUT_ERROR(parseInstances("0 0 1 0 1 1 output 1 2 2 1"), "each of the 3 cities once");
}

TEST(TestSets, PublishedFilesGiveTheExpectedInstances) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto directory = testing::getSharedDataDirectory() / "test-sets";
  const auto rl4co = readDataset(directory / "rl4co_tsp20_test_seed1234_first4.npz").instances;
  EXPECT_NEAR(computeEuclideanDistance(rl4co.at(3).points[19],
                                       generateTestSet({Distribution::Uniform, 20, 4, 1234})[3].points[19]),
              0, 1e-7);
  const Instance vinyals = readDataset(directory / "vinyals_tsp10_test_exact_first5.txt").instances.at(4);
  EXPECT_NEAR(computeTourLength(vinyals, vinyals.suppliedTour), testing::computeBruteForceOptimum(vinyals),
              1e-9);
  EXPECT_EQ(readDataset(directory / "joshi_format_tsp200_test_concorde_first2.txt")
                .instances.at(1)
                .suppliedTour.size(),
            200);
  EXPECT_INPUT_ERROR(readDataset(testing::getSharedDataDirectory() / "other-problems/br17.atsp"),
                     "asymmetric");
  EXPECT_INPUT_ERROR(readDataset(testing::getSharedDataDirectory() / "other-problems/eil13.vrp"),
                     "vehicle-routing");
}

TEST(Safetensors, RoundTripsAndRejectsCorruption) {
  const TensorFile file{{{"a", {{2, 1}, {1.5F, -2}}}, {"b", {{}, {3}}}}, {{"key", "value"}}, ""};
  std::string bytes = encodeSafetensors(file);
  const TensorFile decoded = decodeSafetensors(bytes, "m");
  EXPECT_EQ(decoded.tensors, file.tensors);
  EXPECT_EQ(decoded.metadata, file.metadata);
  EXPECT_CONTAINS(bytes, R"("a":{"data_offsets":[0,8],"dtype":"F32","shape":[2,1]})");
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_INPUT_ERROR(decodeSafetensors(bytes.substr(0, size), "m"), "m: is not a usable");
  bytes.back() ^= 1;
  EXPECT_INPUT_ERROR(decodeSafetensors(bytes, "m"), "checksum");
}

TEST(Safetensors, NegativeDimensionIsRejected) {
  TensorFile file;
  file.tensors["a"].shape = {-1, -1};
  EXPECT_INPUT_ERROR(decodeSafetensors(encodeSafetensors(file), "m"), "negative dimension -1");
}

}  // namespace
}  // namespace tourlab
