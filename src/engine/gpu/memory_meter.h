#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <utility>

namespace prefilter::gpu {

/// Counts the bytes in all DeviceBuffers, so that a budget can be checked whoever else uses the
/// GPU.
class MemoryMeter {
 public:
  void add(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    in_use_ += bytes;
    peak_ = std::max(peak_, in_use_);
  }

  void remove(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    in_use_ -= bytes;
  }

  /// The most that was in use at once since the last call.
  std::size_t takePeak() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(peak_, in_use_);
  }

 private:
  std::mutex mutex_;
  std::size_t in_use_ = 0;
  std::size_t peak_ = 0;
};

inline MemoryMeter& memoryMeter() {
  static MemoryMeter meter;
  return meter;
}

}  // namespace prefilter::gpu
