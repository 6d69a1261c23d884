// The search without an index. It costs what the queries' rows cost, and so suits narrow ranges.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "kernels/search/device_batch.h"
#include "kernels/search/fragment_rows.h"
#include "kernels/search/transpose.h"

namespace prefilter::gpu {

/// `csr` holds the matrix's `rows`, without kNoBin. `scales` has one for each of them, or is null.
void searchRows(const DeviceRows& csr, const std::uint32_t* scales, RowRange rows,
                const DeviceBatch& batch, Visitors visitors, cudaStream_t stream);

/// The same for rows that are computed from their peptides on the way.
void searchRows(const DevicePeptides& peptides, RowRange rows, const DeviceBatch& batch,
                Visitors visitors, cudaStream_t stream);

}  // namespace prefilter::gpu
