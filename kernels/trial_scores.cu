#include "kernels/trial_scores.h"

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

// A trial is one thread's work, since its sums must be taken in the host's order.
__global__ void scoreTrialsKernel(const MatchRule* rule, TrialInputs inputs,
                                  std::span<const Trial> trials, ScratchOfThreads scratch,
                                  float* scores) {
  const std::size_t thread = threadInGrid();
  if (thread >= scratch.threads) return;
  const IonScratch own{scratch.all.bonds + thread * scratch.bonds_each,
                       scratch.all.ions + thread * scratch.ions_each};
  for (std::size_t i = thread; i < trials.size(); i += scratch.threads) {
    scores[i] = scoreTrial(*rule, inputs, trials[i], own);
  }
}

}  // namespace

void scoreTrials(const MatchRule* rule, const TrialInputs& inputs, std::span<const Trial> trials,
                 const ScratchOfThreads& scratch, float* scores, cudaStream_t stream) {
  launchThreads(scoreTrialsKernel, scratch.threads, stream, rule, inputs, trials, scratch, scores);
}

}  // namespace prefilter::gpu
