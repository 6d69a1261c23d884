#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "kernels/cuda_check.h"

namespace prefilter::gpu {

/// A point in a stream's work that the host can wait for.
class Event {
 public:
  /// Waking from sleep takes longer than a short wait does.
  enum class Waiting { kSpinning, kAsleep };

  explicit Event(Waiting waiting = Waiting::kSpinning) {
    cudaEvent_t event = nullptr;
    const unsigned flags = waiting == Waiting::kAsleep ? cudaEventBlockingSync : cudaEventDefault;
    check(cudaEventCreateWithFlags(&event, flags | cudaEventDisableTiming), "create an event");
    event_.reset(event);
  }

  void record(cudaStream_t stream) const {
    check(cudaEventRecord(event_.get(), stream), "record an event");
  }

  /// Returns at once if nothing was recorded.
  void wait() const { check(cudaEventSynchronize(event_.get()), "finish its work"); }

 private:
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> event_{nullptr, cudaEventDestroy};
};

/// A CUDA stream on the current device.
class Stream {
 public:
  /// Urgent work need not wait until every block of a long kernel has started.
  enum class Priority { kUsual = 0, kUrgent = -1 };

  Stream() : Stream(Priority::kUsual) {}
  explicit Stream(Priority priority) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, static_cast<int>(priority)),
          "create a stream");
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

  /// Sleeps until the queued work is done, where CUDA's own waits would spin on a core.
  void finish() const {
    finished_.record(get());
    finished_.wait();
  }

 private:
  std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_{nullptr, cudaStreamDestroy};
  Event finished_{Event::Waiting::kAsleep};
};

}  // namespace prefilter::gpu
