#include "core/neural/model/instance_tensors.h"

#include <ATen/ops/empty.h>

#include "core/problem/layout.h"

namespace tourlab::neural {

namespace {

at::Tensor makeTensor(std::span<const Instance> instances, std::vector<Point> (*getPoints)(const Instance&)) {
  at::Tensor coordinates = at::empty({std::ssize(instances), instances.front().cityCount, 2});
  auto* next = coordinates.data_ptr<float>();
  for (const Instance& instance : instances) {
    for (const Point& point : getPoints(instance)) {
      *next++ = static_cast<float>(point.x);
      *next++ = static_cast<float>(point.y);
    }
  }
  return coordinates;
}

}  // namespace

at::Tensor makeCoordinateTensor(std::span<const Instance> instances, InputScaling scaling) {
  if (scaling == InputScaling::BoundingBox) return makeTensor(instances, computePlanarLayout);
  return makeTensor(instances, computeUnitSquareLayout).mul_(2).sub_(1);
}

at::Tensor makePointTensor(std::span<const Instance> instances) {
  return makeTensor(instances, [](const Instance& instance) { return instance.points; });
}

}  // namespace tourlab::neural
