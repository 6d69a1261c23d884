#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/gpu/buffers.h"
#include "engine/gpu/stream.h"

namespace prefilter::gpu {

/// Sends large arrays to the GPU through pinned memory that several threads fill. The driver does
/// that on one thread, at a fraction of the bus's speed. One thread at a time may use it.
class Uploader {
 public:
  explicit Uploader(unsigned threads) : threads_(threads) {}

  /// Like DeviceBuffer::assign(). The stream's work must be done before the uploader ends.
  template <typename T>
  void assign(DeviceBuffer<T>& target, std::span<const T> values, const Stream& stream) {
    if (pays(values.size_bytes())) {
      target.reserve(values.size());
      send(std::as_bytes(values), reinterpret_cast<std::byte*>(target.data()), stream);
    } else {
      target.assign(values, stream);
    }
  }

 private:
  [[nodiscard]] bool pays(std::size_t bytes) const;
  void send(std::span<const std::byte> bytes, std::byte* target, const Stream& stream);

  unsigned threads_;
  /// A chunk for each thread, and when it was last sent.
  PinnedBuffer<std::byte> chunks_;
  std::vector<Event> sent_;
};

}  // namespace prefilter::gpu
