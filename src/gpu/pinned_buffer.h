#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>

#include "gpu/cuda_check.h"

namespace prefilter::gpu {

/// Host memory that the GPU reads directly. From ordinary memory, the copies of all threads queue
/// for the driver's one staging area.
template <typename T>
class PinnedBuffer {
 public:
  [[nodiscard]] T* data() const { return memory_.get(); }

  /// Makes room for `count` values. What the buffer held is lost if it has to grow.
  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    memory_.reset();
    capacity_ = 0;
    void* memory = nullptr;
    check(cudaMallocHost(&memory, count * sizeof(T)), "pin host memory");
    memory_.reset(static_cast<T*>(memory));
    capacity_ = count;
  }

  /// A copy of `values`, valid until the next call, by when transfers from it must have finished.
  /// A few values are returned as they are.
  std::span<const T> hold(std::span<const T> values) {
    if (values.size_bytes() < kLeastBytes) return values;
    if (values.size() > capacity_) reserve(values.size() + values.size() / 4);
    std::memcpy(memory_.get(), values.data(), values.size_bytes());
    return {memory_.get(), values.size()};
  }

 private:
  /// Pinning takes longer than it saves on less.
  static constexpr std::size_t kLeastBytes = std::size_t{1} << 20;

  struct Free {
    void operator()(T* memory) const { static_cast<void>(cudaFreeHost(memory)); }
  };

  std::unique_ptr<T, Free> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace prefilter::gpu
