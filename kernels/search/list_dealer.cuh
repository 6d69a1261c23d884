// Posting lists differ in length by four orders of magnitude, so a list per thread or per warp
// leaves most of a block idle. Instead, the groups of all of a query's lists are numbered
// consecutively and dealt evenly over the warps.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cub/block/block_scan.cuh>

#include "kernels/launch.cuh"
#include "kernels/search/segment.h"

namespace prefilter::gpu {

__device__ inline std::uint32_t orOverWarp(std::uint32_t bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(kWholeWarp, bits);
#else
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    bits |= __shfl_xor_sync(kWholeWarp, bits, distance);
  }
  return bits;
#endif
}

/// Lives in shared memory. The whole block calls stage(), then add(), each followed by a barrier.
template <unsigned kThreads>
class ListDealer {
  static constexpr unsigned kTermsPerThread = 2;
  static constexpr unsigned kSlots = kThreads * kTermsPerThread;

  // One scan counts both lists and groups: the lists in the lower bits of a word.
  static constexpr unsigned kListBits = 10;
  static constexpr std::uint32_t kListMask = (1U << kListBits) - 1;
  using Scan = cub::BlockScan<std::uint32_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

 public:
  /// The most terms that stage() takes at once. The last slot is for the end of the last list.
  static constexpr std::uint32_t kMaxTerms = kSlots - 1;
  static_assert(kMaxTerms <= kListMask &&
                kMaxTerms * (kMaxTileRows / PostingGroup::kSize) < 1U << (32 - kListBits));

  /// Finds the tile's lists for the terms, and numbers their groups.
  __device__ void stage(const Segment& segment, std::uint32_t tile, const Term* terms,
                        std::uint32_t term_count) {
    std::array<FoundList, kTermsPerThread> found{};
    std::uint32_t tally = 0;
#pragma unroll
    for (unsigned i = 0; i < kTermsPerThread; ++i) {
      const unsigned term = threadIdx.x * kTermsPerThread + i;
      if (term < term_count) found[i] = find(segment, tile, terms[term]);
      tally += found[i].tally();
    }

    std::uint32_t before = 0;
    Scan(scan_storage_).ExclusiveSum(tally, before);

#pragma unroll
    for (const FoundList& list : found) {
      if (list.group_count == 0) continue;
      const std::uint32_t slot = before & kListMask;
      const std::uint32_t start = before >> kListBits;
      starts_[slot] = start;
      group_offsets_[slot] = list.first_group - start;
      weights_[slot] = list.weight;
      before += list.tally();
    }
    if (threadIdx.x == kThreads - 1) {
      list_count_ = before & kListMask;
      starts_[before & kListMask] = before >> kListBits;
    }
  }

  /// Adds each staged list's weight to the sums of its rows.
  template <typename Sums>
  __device__ void add(const PostingGroup* groups, const Sums& sums) const {
    const unsigned lane = threadIdx.x % kWarpSize;
    const std::uint32_t list_count = list_count_;
    const std::uint32_t total = starts_[list_count];
    const std::uint32_t per_warp = divideRoundingUp(total, kThreads) * kWarpSize;
    const std::uint32_t begin = threadIdx.x / kWarpSize * per_warp;
    const std::uint32_t end = std::min(begin + per_warp, total);
    if (begin >= end) return;

    // Each step takes 32 consecutive groups; `list` holds the first of them.
    std::uint32_t list = listHolding(begin, list_count);
#pragma unroll 2
    for (std::uint32_t first = begin; first < end; first += kWarpSize) {
      const std::uint32_t distance = starts_[std::min(list + 1 + lane, list_count)] - first;
      const std::uint32_t list_heads = orOverWarp(distance < kWarpSize ? 1U << distance : 0);
      if (first + lane < end) {
        const std::uint32_t own = list + count(list_heads << (kWarpSize - 1 - lane));
        addGroup(groups + (group_offsets_[own] + first + lane), weights_[own], sums);
      }
      list += count(lanesWhere(distance <= kWarpSize));
    }
  }

 private:
  struct FoundList {
    std::uint32_t first_group;
    std::uint32_t group_count;
    std::uint16_t weight;

    [[nodiscard]] __device__ std::uint32_t tally() const {
      return group_count << kListBits | (group_count > 0 ? 1 : 0);
    }
  };

  __device__ static std::uint32_t count(std::uint32_t bits) {
    return static_cast<std::uint32_t>(__popc(bits));
  }

  __device__ static FoundList find(const Segment& segment, std::uint32_t tile, Term term) {
    const DirectoryWord word = segment.directory[segment.wordOf(tile, term.bin)];
    if (!word.has(term.bin)) return {};
    const std::uint32_t* const start = segment.list_starts + word.listOf(term.bin);
    return {start[0], start[1] - start[0], term.weight};
  }

  /// A search in two steps of 32 ways each. The whole warp calls it.
  [[nodiscard]] __device__ std::uint32_t listHolding(std::uint32_t group,
                                                     std::uint32_t list_count) const {
    const auto countReached = [&](std::uint32_t slot) {
      return count(lanesWhere(slot < list_count && starts_[slot] <= group));
    };
    // A stride of 33 puts the first step's reads into different banks.
    constexpr unsigned kStride = kWarpSize + 1;
    const unsigned lane = threadIdx.x % kWarpSize;
    const std::uint32_t coarse = (countReached(lane * kStride) - 1) * kStride;
    return coarse + countReached(coarse + 1 + lane);
  }

  template <typename Sums>
  __device__ static void addGroup(const PostingGroup* group, std::uint32_t weight,
                                  const Sums& sums) {
    const uint4 pairs = __ldg(reinterpret_cast<const uint4*>(group));
    for (const std::uint32_t pair : {pairs.x, pairs.y, pairs.z, pairs.w}) {
      sums.add(pair, weight);
      sums.add(pair >> 16, weight);
    }
  }

  /// The number of each list's first group, then the number of all groups.
  std::array<std::uint32_t, kSlots> starts_;
  /// What to add, modulo 2^32, to a group's number to find it in the segment.
  std::array<std::uint32_t, kSlots> group_offsets_;
  std::array<std::uint16_t, kSlots> weights_;
  std::uint32_t list_count_;
  Scan::TempStorage scan_storage_;
};

}  // namespace prefilter::gpu
