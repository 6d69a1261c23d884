#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "kernels/search/segment.h"

namespace prefilter::gpu {

/// Reorders the postings within the segment's longer lists, so that the additions that a warp makes
/// at once fall into different banks of shared memory.
void orderListsByBank(const Segment& segment, std::uint32_t list_count, cudaStream_t stream);

}  // namespace prefilter::gpu
