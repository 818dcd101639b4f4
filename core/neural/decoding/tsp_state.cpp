#include "core/neural/decoding/tsp_state.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>

#include <algorithm>
#include <iterator>

namespace tourlab::neural {
namespace {

Tensor makeInitialOrder(const RolloutLayout& layout, at::Device device) {
  const int64_t cityCount = layout.cityCount;
  const auto options = at::TensorOptions(device).dtype(at::kInt);
  Tensor startCities = at::arange(layout.rolloutCount, options)
                           .mul_(layout.startStride)
                           .add_(layout.firstCity)
                           .view({1, -1, 1});
  if (layout.startOffsets.defined()) startCities = startCities + layout.startOffsets.view({-1, 1, 1});
  startCities.remainder_(cityCount);
  const Tensor allCities =
      at::arange(cityCount, options).expand({startCities.size(0), layout.rolloutCount, -1});
  const Tensor order = allCities.masked_fill(allCities == startCities, cityCount - 1);
  order.narrow(2, cityCount - 1, 1).copy_(startCities);
  return order.expand({layout.instanceCount, -1, -1}).contiguous();
}

}  // namespace

Tensor makeTerminalOrder(std::span<const Tour> tours, int64_t instanceCount) {
  Tensor order =
      at::empty({instanceCount, std::ssize(tours) / instanceCount, std::ssize(tours.front())}, at::kInt);
  auto* row = order.data_ptr<std::int32_t>();
  for (const Tour& tour : tours) row = std::reverse_copy(tour.begin(), tour.end(), row);
  return order;
}

TspState::TspState(const Operations& ops, const RolloutLayout& layout)
    : order_(makeInitialOrder(layout, ops.getDevice())),
      allowsHostAccess_(ops.getCapabilities().allowsHostAccess) {}

TspState::TspState(const Operations& ops, std::span<const Tour> tours, int64_t instanceCount)
    : TspState(ops, makeTerminalOrder(tours, instanceCount).to(ops.getDevice())) {}

TspState::TspState(const Operations& ops, Tensor order)
    : order_(std::move(order)),
      step_(order_.size(2) - 1),
      allowsHostAccess_(ops.getCapabilities().allowsHostAccess) {}

void TspState::applyActions(const Tensor& actions) {
  const int64_t cityCount = order_.size(2);
  const int64_t lastUnvisited = cityCount - 2 - step_;
  ++step_;
  if (allowsHostAccess_) {
    auto* row = order_.data_ptr<std::int32_t>();
    for (const int64_t action : std::span(actions.const_data_ptr<int64_t>(), actions.numel())) {
      std::swap(row[action], row[lastUnvisited]);
      row += cityCount;
    }
    return;
  }
  const Tensor selectedCities = order_.gather(2, actions);
  order_.scatter_(2, actions, order_.narrow(2, lastUnvisited, 1).clone());
  order_.narrow(2, lastUnvisited, 1).copy_(selectedCities);
}

Tensor TspState::computeStepCosts(const Tensor& points) const {
  const Tensor cities = order_.flip(2).flatten(1).to(at::kLong);
  const auto computeSquaredOffsets = [&](int64_t axis) {
    const Tensor positions = points.select(2, axis).gather(1, cities).view(order_.sizes());
    return (positions.roll(-1, 2) - positions).square_();
  };
  return (computeSquaredOffsets(0) + computeSquaredOffsets(1)).sqrt_();
}

std::vector<Tour> TspState::getTours() const {
  const Tensor hostOrder = order_.cpu();
  const int64_t cityCount = hostOrder.size(2);
  const auto* row = hostOrder.const_data_ptr<std::int32_t>();
  std::vector<Tour> tours(hostOrder.size(0) * hostOrder.size(1));
  for (Tour& tour : tours) {
    tour.assign(std::make_reverse_iterator(row + cityCount), std::make_reverse_iterator(row));
    row += cityCount;
  }
  return tours;
}

}  // namespace tourlab::neural
