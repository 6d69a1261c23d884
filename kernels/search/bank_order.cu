// A warp of the search takes 32 consecutive groups and adds their first postings at once, then
// their second, and so on. So a list's positions are numbered down its groups' first postings, then
// down their second, and position p is given a posting of bank p % 32 wherever the list has one.
#include "kernels/search/bank_order.h"

#include <algorithm>
#include <array>

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

constexpr std::uint32_t kBanks = 32;
constexpr std::uint32_t kLeastGroups = 4;
constexpr std::uint32_t kGroupsAtOnce = 128;
constexpr std::uint32_t kPostingsAtOnce = kGroupsAtOnce * PostingGroup::kSize;
constexpr unsigned kWarpsPerBlock = 8;
/// No row has this form.
constexpr Posting kVacant = 0xFFFF;

/// Lives in shared memory. One whole warp calls reorder().
class Reorderer {
 public:
  __device__ void reorder(PostingGroup* groups, std::uint32_t count, std::uint32_t tile_rows) {
    const unsigned lane = threadIdx.x % kWarpSize;
    const std::uint32_t size = count * PostingGroup::kSize;
    for (std::uint32_t position = lane; position < size; position += kWarpSize)
      placed_[position] = kVacant;
    per_bank_[lane] = 0;
    if (lane == 0) surplus_count_ = 0;
    __syncwarp();

    for (std::uint32_t i = lane; i < size; i += kWarpSize) {
      const Posting posting = groups[i / PostingGroup::kSize].postings[i % PostingGroup::kSize];
      if (posting < postingOf(tile_rows)) put(posting, size);
    }
    __syncwarp();
    fillVacancies(size, tile_rows);
    __syncwarp();

    for (std::uint32_t i = lane; i < size; i += kWarpSize) {
      const std::uint32_t group = i / PostingGroup::kSize;
      const std::uint32_t member = i % PostingGroup::kSize;
      groups[group].postings[member] = placed_[member * count + group];
    }
    __syncwarp();
  }

 private:
  __device__ void put(Posting posting, std::uint32_t size) {
    const std::uint32_t bank = posting / sizeof(std::uint32_t) % kBanks;
    const std::uint32_t position = atomicAdd(&per_bank_[bank], 1) * kBanks + bank;
    (position < size ? placed_[position] : surplus_[atomicAdd(&surplus_count_, 1)]) = posting;
  }

  /// The surplus goes to the last positions, so that it spoils few additions. Padding takes the
  /// rest.
  __device__ void fillVacancies(std::uint32_t size, std::uint32_t tile_rows) {
    const unsigned lane = threadIdx.x % kWarpSize;
    const std::uint32_t spare_row = tile_rows + (2 * lane - tile_rows) % kSpareRows;
    std::uint32_t filled = 0;
    for (std::uint32_t rounds = divideRoundingUp(size, kWarpSize); rounds > 0; --rounds) {
      const std::uint32_t position = (rounds - 1) * kWarpSize + lane;
      const bool vacant = position < size && placed_[position] == kVacant;
      const std::uint32_t vacancies = lanesWhere(vacant);
      const std::uint32_t turn = filled + __popc(vacancies & ((1U << lane) - 1));
      if (vacant) placed_[position] = turn < surplus_count_ ? surplus_[turn] : postingOf(spare_row);
      filled += __popc(vacancies);
    }
  }

  std::array<Posting, kPostingsAtOnce> placed_;
  std::array<Posting, kPostingsAtOnce> surplus_;
  std::array<std::uint32_t, kBanks> per_bank_;
  std::uint32_t surplus_count_;
};

/// Each thread looks at one list, and its warp reorders those that are long enough, in turn.
__global__ void orderListsKernel(Segment segment, std::uint32_t list_count) {
  __shared__ std::array<Reorderer, kWarpsPerBlock> reorderers;
  const std::size_t list = std::min<std::size_t>(threadInGrid(), list_count);
  const std::uint32_t own_begin = segment.list_starts[list];
  const std::uint32_t own_end = segment.list_starts[std::min<std::size_t>(list + 1, list_count)];

  for (std::uint32_t lanes = lanesWhere(own_end - own_begin >= kLeastGroups); lanes != 0;
       lanes &= lanes - 1) {
    const int lane = __ffs(static_cast<int>(lanes)) - 1;
    const std::uint32_t end = __shfl_sync(kWholeWarp, own_end, lane);
    for (std::uint32_t begin = __shfl_sync(kWholeWarp, own_begin, lane); begin < end;
         begin += kGroupsAtOnce) {
      reorderers[threadIdx.x / kWarpSize].reorder(
          segment.groups + begin, std::min(end - begin, +kGroupsAtOnce), segment.tile_rows);
    }
  }
}

}  // namespace

void orderListsByBank(const Segment& segment, std::uint32_t list_count, cudaStream_t stream) {
  constexpr unsigned kThreads = kWarpsPerBlock * kWarpSize;
  if (list_count == 0) return;
  orderListsKernel<<<divideRoundingUp(list_count, kThreads), kThreads, 0, stream>>>(segment,
                                                                                    list_count);
  checkLaunch();
}

}  // namespace prefilter::gpu
