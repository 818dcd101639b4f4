#include "core/neural/backend/unvisited_set.h"

#include <ATen/ops/arange.h>

namespace tourlab::neural {

UnvisitedSet UnvisitedSet::makeForAllCities(const Tensor& table, int64_t queries) {
  const int64_t cityCount = table.size(1);
  const Tensor order =
      at::arange(cityCount, table.options().dtype(at::kInt)).expand({table.size(0), 1, cityCount});
  return {order.contiguous(), queries, cityCount, false};
}

}  // namespace tourlab::neural
