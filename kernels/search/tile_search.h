#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "kernels/search/device_batch.h"
#include "kernels/search/segment.h"

namespace prefilter::gpu {

bool kernelsRunOnCurrentDevice();

/// Sets the kernel up for the current device and returns the rows per tile that suit it.
std::uint32_t configureTileSearch(const cudaDeviceProp& device, std::uint32_t max_tile_rows);

void searchSegment(const Segment& segment, const DeviceBatch& batch, Visitors visitors,
                   cudaStream_t stream);

/// Writes `top_n` positions for each query, best first. Its TopState's count says how many are
/// hits.
void collectHits(const DeviceBatch& batch, Hit* hits, cudaStream_t stream);

}  // namespace prefilter::gpu
