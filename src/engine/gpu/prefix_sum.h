#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/gpu/buffers.h"
#include "kernels/exclusive_sum.h"

namespace prefilter::gpu {

/// Exclusive prefix sums in GPU memory, with scratch space that is kept between calls.
class PrefixSum {
 public:
  /// Turns `count` values, and one more after them, into offsets. Returns the last, their total.
  std::uint32_t operator()(DeviceBuffer<std::uint32_t>& values, std::size_t count,
                           const Stream& stream) {
    const std::size_t scratch_bytes = exclusiveSumScratchBytes(count + 1);
    scratch_.reserve(scratch_bytes);
    exclusiveSum(values.data(), count + 1, scratch_.data(), scratch_bytes, stream.get());
    std::uint32_t total = 0;
    values.copyTo({&total, 1}, stream, count);
    return total;
  }

 private:
  DeviceBuffer<std::byte> scratch_;
};

}  // namespace prefilter::gpu
