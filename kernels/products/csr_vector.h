// The two "CSR vector" products, in which several lanes of a warp share a row of the matrix.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "kernels/operands.h"

namespace prefilter::gpu {

/// A warp then reads one whole cache line of weights per entry.
inline constexpr std::uint32_t kMostRowMajorColumns = 64;

/// A warp takes a row, and each lane two columns. Both dense matrices are row-major, with an even
/// number of columns.
void multiplyRowMajor(const CsrTile& tile, const DenseMatrix<std::uint16_t>& weights,
                      std::uint32_t column_count, const SumMatrix& sums, cudaStream_t stream);

/// 2 to 32 lanes share a row's entries, and reduce. Both dense matrices are column-major, with a
/// multiple of four columns.
void multiplyColumnMajor(const CsrTile& tile, const DenseMatrix<std::uint16_t>& weights,
                         std::uint32_t column_count, const SumMatrix& sums, cudaStream_t stream);

}  // namespace prefilter::gpu
