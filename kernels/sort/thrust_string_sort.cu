#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

#include <exception>
#include <string>

#include "kernels/sort/string_order.cuh"
#include "prefilter/search.h"

namespace prefilter::gpu {

void thrustSortStrings(const DeviceStrings& strings, StringKey* keys, cudaStream_t stream) {
  try {
    thrust::sort(thrust::cuda::par.on(stream), keys, keys + strings.count, StringOrder{strings});
  } catch (const std::exception& error) {
    throw EngineError(std::string("the GPU failed to sort: ") + error.what());
  }
}

}  // namespace prefilter::gpu
