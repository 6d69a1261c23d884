#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "kernels/cuda_check.h"

namespace prefilter::gpu {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kWholeWarp = 0xFFFF'FFFF;

__device__ inline std::size_t threadInGrid() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

/// The block size of launchThreads().
inline constexpr unsigned kBlockThreads = 256;

/// One bit for each lane of the whole warp for which `holds` is true.
__device__ inline std::uint32_t lanesWhere(bool holds) {
  return __ballot_sync(kWholeWarp, holds ? 1 : 0);
}

/// How many of these lanes lie below the thread's own.
__device__ inline std::uint32_t lanesBelow(std::uint32_t lanes) {
  return __popc(lanes & ((1U << threadIdx.x % kWarpSize) - 1));
}

/// Starts at least `count` threads, in whole blocks.
template <typename... Parameters, typename... Arguments>
void launchThreads(void (*kernel)(Parameters...), std::size_t count, cudaStream_t stream,
                   const Arguments&... arguments) {
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>(divideRoundingUp(count, kBlockThreads));
  kernel<<<blocks, kBlockThreads, 0, stream>>>(arguments...);
  checkLaunch();
}

}  // namespace prefilter::gpu
