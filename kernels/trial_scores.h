#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>

#include "kernels/shared/trials.h"

namespace prefilter::gpu {

/// Scratch memory for so many threads, each of which has the same share.
struct ScratchOfThreads {
  IonScratch all;
  std::size_t threads;
  std::size_t bonds_each;
  std::size_t ions_each;
};

/// Writes the score of each trial. All pointers and spans are of GPU memory.
void scoreTrials(const MatchRule* rule, const TrialInputs& inputs, std::span<const Trial> trials,
                 const ScratchOfThreads& scratch, float* scores, cudaStream_t stream);

}  // namespace prefilter::gpu
