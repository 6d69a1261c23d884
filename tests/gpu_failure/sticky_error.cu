#undef NDEBUG

#include <cassert>

#include "gpu_failure/sticky_error.h"

namespace prefilter::test {
namespace {

__global__ void assertThat(bool the_test_lets_the_gpu_work) { assert(the_test_lets_the_gpu_work); }

}  // namespace

void provokeStickyError() {
  assertThat<<<1, 1>>>(false);
  static_cast<void>(cudaDeviceSynchronize());
}

}  // namespace prefilter::test
