#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "prefilter/search.h"

namespace prefilter::gpu {

/// Throws EngineError unless `status` is success. `action` completes "the GPU failed to ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  // Otherwise this thread's next launch would be blamed for the same error.
  static_cast<void>(cudaGetLastError());
  throw EngineError(std::string("the GPU failed to ") + action + ": " + cudaGetErrorString(status));
}

inline void checkLaunch() { check(cudaGetLastError(), "start a kernel"); }

}  // namespace prefilter::gpu
