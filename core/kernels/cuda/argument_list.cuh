#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "core/kernels/cuda/intrinsics.cuh"

namespace tourlab::kernels::cuda {

/// Part of a host array, passed by value as a kernel's argument, so that no transfer has to precede the
/// launch. Row y of the grid processes its item y.
template <class Item>
struct ArgumentList {
  static constexpr std::size_t kCapacity = 3840 / sizeof(Item);  // all arguments together have 4 KiB

  __device__ const Item& getItem() const { return reinterpret_cast<const Item*>(bytes)[blockIdx.y]; }
  /// Returns the index of `getItem` in the host array.
  __device__ int64_t getIndex() const { return firstIndex + blockIdx.y; }

  alignas(Item) unsigned char bytes[kCapacity * sizeof(Item)];
  int firstIndex;
};

/// Calls `visit(i)` for this thread's indices below `count`, in a kernel of `launchForEach`.
template <class Visit>
__device__ void forEachElement(int64_t count, Visit visit) {
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) visit(i);
}

/// Launches `kernel` with a row of blocks for each of `items`.
template <class Item, class... Parameters, class... Arguments>
void launchForEach(Stream stream, void (*kernel)(ArgumentList<Item>, Parameters...),
                   std::span<const Item> items, const Arguments&... arguments) {
  constexpr int kBlocksPerItem = 32;
  constexpr int kThreadCount = 256;
  for (std::size_t first = 0; first < items.size(); first += ArgumentList<Item>::kCapacity) {
    const std::size_t count = std::min(items.size() - first, ArgumentList<Item>::kCapacity);
    ArgumentList<Item> list{{}, static_cast<int>(first)};
    std::memcpy(list.bytes, items.data() + first, count * sizeof(Item));
    launch(stream, kernel, {dim3(kBlocksPerItem, static_cast<unsigned>(count)), kThreadCount}, list,
           arguments...);
  }
}

}  // namespace tourlab::kernels::cuda
