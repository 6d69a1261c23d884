// The two sides of the product: a thread lists the entries of one anchor, and a block the columns
// of one spectrum.
#include <array>

#include "kernels/anchors/anchors.h"
#include "kernels/launch.cuh"
#include "kernels/shared/partition_point.h"

namespace prefilter::gpu {
namespace {

/// Only counts if there are no `entries`.
__global__ void listAnchorEntriesKernel(AnchorSpace space, SegmentLayout layout,
                                        AnchorRow first_row, std::uint32_t* cursors,
                                        std::uint32_t* entries) {
  const auto row = static_cast<std::uint32_t>(threadInGrid());
  if (row >= layout.rows() || first_row + row >= space.rowCount()) return;
  forEachEntry(space, first_row + row, [&](std::uint32_t column) {
    std::uint32_t* const cursor = &cursors[layout.slotOf(column)];
    if (entries == nullptr) {
      atomicAdd(cursor, 1);
    } else {
      entries[atomicAdd(cursor, 1)] = layout.entryOf(column, row);
    }
  });
}

/// As IonPairs::forEachRunFrom(), for a whole warp. Each thread takes another heavier point.
template <typename Visit>
__device__ void forEachRunOfLanes(const IonPairs& pairs, std::uint32_t point, Visit visit) {
  const IonPoint light = pairs.points[point];
  const std::uint32_t steps = pairs.rule.step_count;
  for (std::uint32_t other = point + 1 + threadIdx.x % kWarpSize;; other += kWarpSize) {
    const IonPoint heavy = pairs.points[std::min<std::size_t>(other, pairs.points.size() - 1)];
    const std::uint32_t first_step = partitionPoint(
        0U, steps, [&](std::uint32_t step) { return pairs.isTooShort(step, light, heavy); });
    const bool is_in_reach = other < pairs.points.size() && first_step < steps;
    const std::uint32_t lanes = lanesWhere(is_in_reach);
    if (is_in_reach) pairs.forEachRunBetween(light, heavy, first_step, visit);
    __syncwarp();
    if (lanes != kWholeWarp) return;
  }
}

__global__ void listColumnRunsKernel(AnchorSpace space, DeviceAnchorBatch batch) {
  __shared__ std::array<std::uint32_t, kPairPriorities> counts;
  __shared__ std::uint32_t least;
  __shared__ std::uint32_t run_count;
  const AnchorQueryEntry query = batch.queries[blockIdx.x];
  const IonPairs pairs{*space.rule,
                       {batch.rule->series.data(), batch.rule->series_count},
                       {batch.points + query.points.first, query.points.count},
                       query.widest_tolerance};
  const auto forEachRun = [&](auto visit) {
    for (unsigned point = threadIdx.x / kWarpSize; point < pairs.points.size();
         point += blockDim.x / kWarpSize) {
      forEachRunOfLanes(pairs, point, visit);
    }
    __syncthreads();
  };

  for (unsigned i = threadIdx.x; i < kPairPriorities; i += blockDim.x) counts[i] = 0;
  __syncthreads();
  forEachRun([&](ColumnRun, std::uint32_t priority) { atomicAdd(&counts[priority], 1); });
  if (threadIdx.x == 0) {
    least = leastPriority(counts);
    run_count = 0;
  }
  __syncthreads();
  ColumnRun* const runs = batch.runs + std::size_t{blockIdx.x} * kMostColumnRuns;
  forEachRun([&](ColumnRun run, std::uint32_t priority) {
    if (priority >= least) runs[atomicAdd(&run_count, 1)] = run;
  });
  if (threadIdx.x == 0) batch.states[blockIdx.x] = {0, 0, run_count};
}

}  // namespace

void countAnchorEntries(const AnchorSpace& space, SegmentLayout layout, AnchorRow first_row,
                        std::uint32_t* starts, cudaStream_t stream) {
  launchThreads(listAnchorEntriesKernel, layout.rows(), stream, space, layout, first_row,
                starts + 1, nullptr);
}

void fillAnchorEntries(const AnchorSpace& space, SegmentLayout layout, AnchorRow first_row,
                       std::uint32_t* starts, std::uint32_t* entries, cudaStream_t stream) {
  launchThreads(listAnchorEntriesKernel, layout.rows(), stream, space, layout, first_row,
                starts + 1, entries);
}

void listColumnRuns(const AnchorSpace& space, const DeviceAnchorBatch& batch, cudaStream_t stream) {
  launchThreads(listColumnRunsKernel, batch.queries.size() * kBlockThreads, stream, space, batch);
}

}  // namespace prefilter::gpu
