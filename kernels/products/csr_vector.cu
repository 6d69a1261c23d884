#include "kernels/products/csr_vector.h"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

static_assert(kMostRowMajorColumns == 2 * kWarpSize);

__global__ void rowMajorKernel(CsrTile tile, DenseMatrix<std::uint16_t> weights,
                               std::uint32_t column_count, SumMatrix sums) {
  __shared__ std::array<std::array<std::uint32_t, kWarpSize>, kBlockThreads / kWarpSize> stages;
  auto& stage = stages[threadIdx.x / kWarpSize];

  const std::size_t row = threadInGrid() / kWarpSize;
  if (row >= tile.rowCount()) return;
  const std::uint32_t lane = threadIdx.x % kWarpSize;
  const bool has_columns = 2 * lane < column_count;
  const auto* const pairs = reinterpret_cast<const ushort2*>(weights.values) + lane;
  const auto pairs_per_bin = static_cast<std::uint32_t>(weights.stride / 2);

  uint2 sum{};
  const std::uint32_t end = tile.offsets[row + 1];
  for (std::uint32_t first = tile.offsets[row]; first < end; first += kWarpSize) {
    const std::uint32_t count = std::min(end - first, +kWarpSize);
    // The matrix is read once, and must not push the weights out of the caches.
    if (lane < count) stage[lane] = __ldcs(&tile.bins[first + lane]) * pairs_per_bin;
    __syncwarp();
    if (has_columns) {
#pragma unroll 8
      for (std::uint32_t i = 0; i < count; ++i) {
        const ushort2 pair = __ldg(&pairs[stage[i]]);
        sum.x += pair.x;
        sum.y += pair.y;
      }
    }
    __syncwarp();
  }
  if (has_columns) reinterpret_cast<uint2*>(sums.at(row, 0))[lane] = sum;
}

// Each bin that is read serves this many columns.
constexpr std::uint32_t kColumnsPerPass = 4;
// Fewer would spend more on the reduction, and on lanes that idle at a row's end, than on loads.
constexpr std::uint32_t kEntriesPerLane = 4;

__global__ void columnMajorKernel(CsrTile tile, std::uint32_t lanes_per_row,
                                  DenseMatrix<std::uint16_t> weights, std::uint32_t first_column,
                                  SumMatrix sums) {
  const std::uint32_t row = static_cast<std::uint32_t>(threadInGrid()) / lanes_per_row;
  const std::uint32_t lane = threadIdx.x % lanes_per_row;
  // Lanes past the last row stay for the shuffles, with an empty row.
  const std::uint32_t begin = tile.offsets[std::min(row, tile.rowCount())];
  const std::uint32_t end = tile.offsets[std::min(row + 1, tile.rowCount())];
  const std::uint16_t* const columns = weights.at(0, first_column);

  std::array<std::uint32_t, kColumnsPerPass> sum{};
  for (std::uint32_t entry = begin + lane; entry < end; entry += lanes_per_row) {
    const std::uint32_t bin = __ldcs(&tile.bins[entry]);
    for (std::uint32_t i = 0; i < kColumnsPerPass; ++i) {
      sum[i] += __ldg(&columns[i * weights.stride + bin]);
    }
  }
  for (std::uint32_t distance = lanes_per_row / 2; distance > 0; distance /= 2) {
    for (std::uint32_t& part : sum) part += __shfl_down_sync(kWholeWarp, part, distance);
  }
  if (lane > 0 || row >= tile.rowCount()) return;
  for (std::uint32_t i = 0; i < kColumnsPerPass; ++i) *sums.at(row, first_column + i) = sum[i];
}

}  // namespace

void multiplyRowMajor(const CsrTile& tile, const DenseMatrix<std::uint16_t>& weights,
                      std::uint32_t column_count, const SumMatrix& sums, cudaStream_t stream) {
  launchThreads(rowMajorKernel, std::size_t{tile.rowCount()} * kWarpSize, stream, tile, weights,
                column_count, sums);
}

void multiplyColumnMajor(const CsrTile& tile, const DenseMatrix<std::uint16_t>& weights,
                         std::uint32_t column_count, const SumMatrix& sums, cudaStream_t stream) {
  const std::uint32_t mean_length = tile.entry_count / tile.rowCount();
  const std::uint32_t lanes_per_row =
      std::clamp(std::bit_floor(mean_length / kEntriesPerLane), 2U, kWarpSize);
  for (std::uint32_t column = 0; column < column_count; column += kColumnsPerPass) {
    launchThreads(columnMajorKernel, std::size_t{tile.rowCount()} * lanes_per_row, stream, tile,
                  lanes_per_row, weights, column, sums);
  }
}

}  // namespace prefilter::gpu
