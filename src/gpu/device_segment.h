#pragma once

#include <cstddef>

#include "gpu/stream.h"
#include "kernels/device_batch.h"

namespace prefilter::gpu {

/// A run of rows in GPU memory, as they came or as an inverted index. Both give the same hits.
class DeviceSegment {
 public:
  virtual ~DeviceSegment() = default;

  [[nodiscard]] virtual std::size_t bytes() const = 0;
  /// Queues the search, which offers the rows to each visitor's top-n.
  virtual void search(const DeviceBatch& batch, Visitors visitors, const Stream& stream) const = 0;
};

}  // namespace prefilter::gpu
