// Turns a block of queries into the right-hand side of a product, dense or sparse.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "kernels/operands.h"

namespace prefilter::gpu {

enum class Scatter { kWeights, kZeros };

/// Writes to the positions of the block's terms, one row per bin. Scattering zeros afterwards
/// clears the matrix at far less cost than clearing all of it. For float, int8_t and uint16_t.
template <typename Weight>
void scatterColumns(const ColumnBlock& block, Scatter what, const DenseMatrix<Weight>& dense,
                    cudaStream_t stream);

/// A block in CSR form, one row per bin.
struct SparseColumns {
  using Mask = unsigned long long;
  static constexpr std::uint32_t kMostColumns = 64;

  /// For each bin, a bit for each column that has it.
  Mask* masks;
  std::uint32_t* offsets;
  std::uint32_t* columns;
  float* weights;
};

/// Sets the masks, and counts each bin's entries into the offsets. Both start at zero.
void countSparseColumns(const ColumnBlock& block, const SparseColumns& sparse, cudaStream_t stream);

/// Writes the entries, ascending within each row, once the offsets hold prefix sums.
void fillSparseColumns(const ColumnBlock& block, const SparseColumns& sparse, cudaStream_t stream);

}  // namespace prefilter::gpu
