// The bitonic network in the form whose comparators all point the same way: a merge starts by
// comparing mirrored positions, instead of needing every other run reversed. Padding would then
// never move, so it need not exist: any length is sorted by leaving out the comparators that reach
// past it.
#pragma once

#include <cstdint>
#include <functional>

namespace prefilter::gpu {

/// One layer of the network. Its comparators are independent, and numbered from 0.
struct BitonicStep {
  std::uint32_t stride;
  std::uint32_t partner_bits;

  /// The first step in merging two sorted runs of `stride` positions.
  __host__ __device__ static BitonicStep mirror(std::uint32_t stride) {
    return {stride, 2 * stride - 1};
  }
  /// The later ones, at strides that halve down to 1.
  __host__ __device__ static BitonicStep shift(std::uint32_t stride) { return {stride, stride}; }

  [[nodiscard]] __device__ std::uint32_t low(std::uint32_t comparator) const {
    return 2 * comparator - (comparator & (stride - 1));
  }

  /// `order(low, high)` swaps the two positions if they are out of order.
  template <typename Order>
  __device__ void compare(std::uint32_t comparator, std::uint32_t size, const Order& order) const {
    const std::uint32_t high = low(comparator) ^ partner_bits;
    if (high < size) order(low(comparator), high);
  }
};

// The whole block calls each of the following, after a barrier. What they write ends with one.

template <typename Order>
__device__ void blockBitonicStep(BitonicStep step, std::uint32_t size, const Order& order) {
  for (std::uint32_t i = threadIdx.x; step.low(i) < size; i += blockDim.x) {
    step.compare(i, size, order);
  }
  __syncthreads();
}

/// The steps of a merge from `stride` down.
template <typename Order>
__device__ void blockBitonicMerge(std::uint32_t stride, std::uint32_t size, const Order& order) {
  for (; stride > 0; stride /= 2) blockBitonicStep(BitonicStep::shift(stride), size, order);
}

template <typename Order>
__device__ void blockBitonicNetwork(std::uint32_t size, const Order& order) {
  for (std::uint32_t run = 1; run < size; run *= 2) {
    blockBitonicStep(BitonicStep::mirror(run), size, order);
    blockBitonicMerge(run / 2, size, order);
  }
}

/// Sorts `size` keys, by default in descending order.
template <typename Key, typename Before = std::greater<>>
__device__ void blockBitonicSort(Key* keys, std::uint32_t size, const Before& before = {}) {
  blockBitonicNetwork(size, [&](std::uint32_t low, std::uint32_t high) {
    const Key first = keys[low];
    const Key second = keys[high];
    if (before(second, first)) {
      keys[low] = second;
      keys[high] = first;
    }
  });
}

}  // namespace prefilter::gpu
