#include "kernels/exclusive_sum.h"

#include <cub/device/device_scan.cuh>

#include "kernels/cuda_check.h"

namespace prefilter::gpu {

std::size_t exclusiveSumScratchBytes(std::size_t count) {
  std::size_t bytes = 0;
  check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, static_cast<std::uint32_t*>(nullptr), count),
        "plan a scan");
  return bytes;
}

void exclusiveSum(std::uint32_t* values, std::size_t count, void* scratch,
                  std::size_t scratch_bytes, cudaStream_t stream) {
  check(cub::DeviceScan::ExclusiveSum(scratch, scratch_bytes, values, count, stream), "run a scan");
}

}  // namespace prefilter::gpu
