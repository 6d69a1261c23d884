#pragma once

#include <cstddef>
#include <span>

#include "kernels/shared/trials.h"

namespace prefilter {

/// Gives trials the scores of scoreTrial(). Each thread needs its own.
class TrialScorer {
 public:
  /// The most GPU memory that one takes.
  static constexpr std::size_t kGpuBytes = std::size_t{24} << 20;

  virtual ~TrialScorer() = default;

  /// `inputs` must keep to its limits; the trials may be any number.
  virtual void score(const TrialInputs& inputs, std::span<const Trial> trials,
                     std::span<float> scores) = 0;
};

}  // namespace prefilter
