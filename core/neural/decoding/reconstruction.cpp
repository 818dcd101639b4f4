#include "core/neural/decoding/reconstruction.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/ones.h>

#include <algorithm>
#include <cmath>

#include "core/neural/backend/shards.h"
#include "core/neural/backend/threads.h"
#include "core/neural/decoding/rollout.h"
#include "core/neural/decoding/tsp_state.h"
#include "core/neural/model/instance_tensors.h"
#include "core/problem/layout.h"
#include "core/support/random.h"

namespace tourlab::neural {
namespace {

// A segment's number of edges is log-uniform in this range, or from a third of a short tour to all of it.
// Shorter segments are soon optimal, and then only long ones still move cities along the tour.
constexpr double kMinEdgeCount = 150;
constexpr int kMaxEdgeCount = 1000;

// One tour, rotated and possibly reversed, and closed by a copy of its first city. Consecutive segments share
// an end city, which never moves.
struct CutTour {
  std::vector<int> path;
  std::vector<Point> layout;  // by city, possibly mirrored
};

int drawSegmentCount(int cityCount, const ReconstructionKey& key) {
  const double maxLog = std::log(std::min(kMaxEdgeCount, cityCount));
  const double minLog = std::log(std::clamp(cityCount / 3.0, 3.0, kMinEdgeCount));
  const double edgeCount =
      std::exp(Random(key.seed, RandomStream::Size, key.iteration).nextUniform(minLog, maxLog));
  return static_cast<int>(std::lround(cityCount / edgeCount));
}

CutTour cutTour(const Instance& instance, const Tour& tour, Random random) {
  CutTour cut{tour, computePlanarLayout(instance)};
  std::ranges::rotate(cut.path, cut.path.begin() + random.nextIndex(instance.cityCount));
  if (random.nextIndex(2) == 0) std::ranges::reverse(cut.path);
  cut.path.push_back(cut.path.front());
  if (random.nextIndex(2) == 0) {
    for (Point& point : cut.layout) point.y = -point.y;
  }
  return cut;
}

// A segment is decoded as a tour whose first city is the segment's last, and whose second is its first. So
// city i of that tour is city i - 1 of the segment, cyclically.
int getSegmentCity(std::span<const int> segment, int tourCity) {
  return tourCity == 0 ? segment.back() : segment[tourCity - 1];
}

std::vector<Tour> decodeSegments(const Policy& policy, std::span<const Instance> segments,
                                 const std::stop_token& stop) {
  const at::NoGradGuard noGradient;
  const Tensor coordinates = makeCoordinateTensor(segments).to(policy.getOperations().getDevice());
  TspState state(policy.getOperations(),
                 {.instanceCount = coordinates.size(0), .cityCount = coordinates.size(1)});
  const auto session =
      policy.startSession(policy.embedAndEncode(coordinates), coordinates, state, StepReuse::Off);
  session->scoreActions(state);
  // Initially, action 1 visits city 1.
  state.applyActions(at::ones({coordinates.size(0), 1, 1}, coordinates.options().dtype(at::kLong)));
  rollOut(policy, *session, state, {.stop = stop});
  return state.getTours();
}

double computePathLength(const Instance& instance, std::span<const int> path) {
  double length = 0;
  for (std::size_t i = 1; i < path.size(); ++i) length += instance.getDistance(path[i - 1], path[i]);
  return length;
}

// It does not write the end cities, which other threads read.
void replaceIfShorter(const Instance& instance, std::span<int> segment, const Tour& decoded) {
  std::vector<int> path;
  for (std::size_t i = 1; i <= decoded.size(); ++i)
    path.push_back(getSegmentCity(segment, decoded[i % decoded.size()]));
  if (computePathLength(instance, path) < computePathLength(instance, segment))
    std::copy(path.begin() + 1, path.end() - 1, segment.begin() + 1);
}

}  // namespace

void reconstructTours(const Policy& policy, std::span<const Instance> instances, std::span<Tour> tours,
                      const ReconstructionKey& key, const ExecutionContext& execution) {
  const int cityCount = instances.front().cityCount;
  if (cityCount <= 3) return;
  const int64_t segmentCount = drawSegmentCount(cityCount, key);
  const int64_t edgeCount = cityCount / segmentCount;
  std::vector<CutTour> cuts;
  for (std::size_t i = 0; i < instances.size(); ++i)
    cuts.push_back(cutTour(instances[i], tours[i],
                           {key.seed, RandomStream::Reconstruction, static_cast<std::uint64_t>(key.iteration),
                            key.firstInstance + i}));
  const auto getSegment = [&](int64_t index) {
    return std::span(cuts[index / segmentCount].path)
        .subspan(index % segmentCount * edgeCount, edgeCount + 1);
  };

  useThreads(limitDecodingThreads(policy.getConfig(), std::ssize(instances) * segmentCount,
                                  execution.getThreadCount()));
  const Capabilities capabilities = policy.getCapabilities();
  const Sharding sharding(std::ssize(instances) * segmentCount,
                          ShardSizes::select(capabilities, policy.getConfig(), edgeCount + 1, 1).decoded,
                          capabilities.getWorkerCount(execution.getThreadCount()));
  sharding.forEachShard([&](int /*worker*/, Shard shard) {
    std::vector<Instance> segments;
    for (int64_t index = shard.first; index < shard.first + shard.count; ++index) {
      std::vector<Point> points;
      for (int city = 0; city <= edgeCount; ++city)
        points.push_back(cuts[index / segmentCount].layout[getSegmentCity(getSegment(index), city)]);
      segments.push_back(Instance::fromPoints(std::move(points)));
    }
    int64_t index = shard.first;
    for (const Tour& decoded : decodeSegments(policy, segments, execution.stopToken)) {
      replaceIfShorter(instances[index / segmentCount], getSegment(index), decoded);
      ++index;
    }
  });

  for (std::size_t i = 0; i < tours.size(); ++i) {
    std::vector<int>& path = cuts[i].path;
    path.pop_back();
    std::ranges::rotate(path, std::ranges::find(path, tours[i].front()));
    if (computeTourLength(instances[i], path) < computeTourLength(instances[i], tours[i]))
      tours[i] = std::move(path);
  }
}

}  // namespace tourlab::neural
