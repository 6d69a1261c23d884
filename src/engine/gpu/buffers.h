#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>

#include "engine/gpu/memory_meter.h"
#include "engine/gpu/stream.h"
#include "kernels/cuda_check.h"

namespace prefilter::gpu {

/// CUDA has copied ordinary memory by the time this returns; pinned memory it reads later.
template <typename T>
void copyToDevice(std::span<const T> values, T* target, const Stream& stream) {
  if (values.empty()) return;
  check(cudaMemcpyAsync(target, values.data(), values.size_bytes(), cudaMemcpyHostToDevice,
                        stream.get()),
        "receive data");
}

/// Waits for the stream, and fills `values`.
template <typename T>
void copyToHost(const T* source, std::span<T> values, const Stream& stream) {
  if (values.empty()) return;
  check(cudaMemcpyAsync(values.data(), source, values.size_bytes(), cudaMemcpyDeviceToHost,
                        stream.get()),
        "return data");
  check(cudaStreamSynchronize(stream.get()), "return data");
}

/// An array in GPU memory that only ever grows, since freeing memory stalls every stream.
template <typename T>
class DeviceBuffer {
 public:
  [[nodiscard]] T* data() const { return memory_.get(); }
  [[nodiscard]] std::size_t bytes() const { return capacity_ * sizeof(T); }

  /// Makes room for `count` values. What the buffer held is lost if it has to grow.
  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    // A buffer that grows once is likely to grow again.
    if (capacity_ > 0) count += count / 2;
    memory_.reset();
    capacity_ = 0;
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)), "allocate memory");
    memory_ = {static_cast<T*>(memory), Free{count * sizeof(T)}};
    memoryMeter().add(count * sizeof(T));
    capacity_ = count;
  }

  void assignZeros(std::size_t count, const Stream& stream) {
    if (count == 0) return;
    reserve(count);
    check(cudaMemsetAsync(data(), 0, count * sizeof(T), stream.get()), "clear memory");
  }

  /// As in copyToDevice().
  void assign(std::span<const T> values, const Stream& stream) {
    reserve(values.size());
    copyToDevice(values, data(), stream);
  }

  /// Waits for the stream, and fills `values` from position `first` on.
  void copyTo(std::span<T> values, const Stream& stream, std::size_t first = 0) const {
    copyToHost(data() + first, values, stream);
  }

 private:
  struct Free {
    std::size_t bytes;

    void operator()(T* memory) const {
      static_cast<void>(cudaFree(memory));
      memoryMeter().remove(bytes);
    }
  };

  std::unique_ptr<T, Free> memory_;
  std::size_t capacity_ = 0;
};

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
    if (values.size() > capacity_) reserve(values.size() + values.size() / 2);
    std::memcpy(memory_.get(), values.data(), values.size_bytes());
    return {memory_.get(), values.size()};
  }

 private:
  /// Pinning takes longer than it saves on less.
  static constexpr std::size_t kLeastBytes = std::size_t{1} << 20;

  std::unique_ptr<T, cudaError_t (*)(void*)> memory_{nullptr, cudaFreeHost};
  std::size_t capacity_ = 0;
};

}  // namespace prefilter::gpu
