// A sparse product as a segmented scan. Every thread takes the same number of entries, however
// uneven the rows are.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "kernels/operands.h"

namespace prefilter::gpu {

/// The size of a tile's plan, which has a flag on each row's first entry.
std::size_t scanPlanWords(std::uint32_t entry_count);

/// The size of the scratch space for multiplyByScan().
std::size_t scanScratchWords(std::uint32_t entry_count);

/// Sets the flags in `plan`, which starts as zeros.
void makeScanPlan(const CsrTile& tile, std::uint32_t* plan, cudaStream_t stream);

/// Multiplies a tile that has its plan with one dense vector.
void multiplyByScan(const CsrTile& tile, const std::uint16_t* weights, std::uint32_t* scratch,
                    std::uint32_t* sums, cudaStream_t stream);

}  // namespace prefilter::gpu
