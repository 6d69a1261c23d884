// Brings operands into the form that cuSPARSE takes, and its sparse results back.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "kernels/operands.h"

namespace prefilter::gpu {

/// cuSPARSE has no 0/1 matrices, so all tiles share one array of ones as their values.
void fillWithOnes(float* values, std::size_t count, cudaStream_t stream);
void fillWithOnes(std::int8_t* values, std::size_t count, cudaStream_t stream);

/// Copies the offsets of `row_count` rows so that they start at 0.
void rebaseOffsets(const std::uint32_t* offsets, std::uint32_t row_count, std::uint32_t* rebased,
                   cudaStream_t stream);

struct SparseSums {
  std::uint32_t row_count;
  const std::uint32_t* offsets;
  const std::uint32_t* columns;
  const float* values;
};

/// Writes the entries, as integers, to the rows of `sums` from `first_row` on.
void scatterSums(const SparseSums& sparse, std::uint32_t first_row, const SumMatrix& sums,
                 cudaStream_t stream);

}  // namespace prefilter::gpu
