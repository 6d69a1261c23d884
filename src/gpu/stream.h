#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "gpu/cuda_check.h"
#include "gpu/event.h"

namespace prefilter::gpu {

/// A CUDA stream on the current device.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

  /// Sleeps until the queued work is done, where CUDA's own waits would spin on a core.
  void finish() const {
    finished_.record(get());
    finished_.wait();
  }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { static_cast<void>(cudaStreamDestroy(stream)); }
  };

  std::unique_ptr<CUstream_st, Destroy> stream_;
  Event finished_{Event::Waiting::kAsleep};
};

}  // namespace prefilter::gpu
