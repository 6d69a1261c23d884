#include "kernels/products/csr_conversion.h"

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

constexpr std::uint32_t kLanesPerSparseRow = 8;

template <typename T>
__global__ void fillWithOnesKernel(T* values, std::size_t count) {
  if (threadInGrid() < count) values[threadInGrid()] = 1;
}

__global__ void rebaseOffsetsKernel(const std::uint32_t* offsets, std::uint32_t row_count,
                                    std::uint32_t* rebased) {
  const std::size_t row = threadInGrid();
  if (row <= row_count) rebased[row] = offsets[row] - offsets[0];
}

__global__ void scatterSumsKernel(SparseSums sparse, std::uint32_t first_row, SumMatrix sums) {
  const std::size_t row = threadInGrid() / kLanesPerSparseRow;
  if (row >= sparse.row_count) return;
  const std::uint32_t end = sparse.offsets[row + 1];
  for (std::uint32_t entry = sparse.offsets[row] + threadIdx.x % kLanesPerSparseRow; entry < end;
       entry += kLanesPerSparseRow) {
    *sums.at(first_row + row, sparse.columns[entry]) =
        static_cast<std::uint32_t>(sparse.values[entry]);
  }
}

}  // namespace

void fillWithOnes(float* values, std::size_t count, cudaStream_t stream) {
  launchThreads(fillWithOnesKernel<float>, count, stream, values, count);
}

void fillWithOnes(std::int8_t* values, std::size_t count, cudaStream_t stream) {
  launchThreads(fillWithOnesKernel<std::int8_t>, count, stream, values, count);
}

void rebaseOffsets(const std::uint32_t* offsets, std::uint32_t row_count, std::uint32_t* rebased,
                   cudaStream_t stream) {
  launchThreads(rebaseOffsetsKernel, std::size_t{row_count} + 1, stream, offsets, row_count,
                rebased);
}

void scatterSums(const SparseSums& sparse, std::uint32_t first_row, const SumMatrix& sums,
                 cudaStream_t stream) {
  launchThreads(scatterSumsKernel, std::size_t{sparse.row_count} * kLanesPerSparseRow, stream,
                sparse, first_row, sums);
}

}  // namespace prefilter::gpu
