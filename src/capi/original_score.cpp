// Which steps are in float and which in double is part of the score: the integer functions must
// round every weight as the original does.
#include "capi/original_score.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>

#include "base/arithmetic.h"
#include "prefilter/search.h"

namespace prefilter::capi {
namespace {

constexpr float kBinsPerMz = 100;
constexpr float kLeastIntegerTolerance = 0.01F;
constexpr float kInt32Unit = 1000;
constexpr float kInt8Scale = 127;
constexpr float kInt8Unit = kInt8Scale / 7;

// Fixed point: the 31 bits of a score go to the weights, to the scales, or are shared.
constexpr std::uint32_t kLargestScore = std::numeric_limits<std::int32_t>::max();
constexpr std::uint32_t kPeakWeight = kLargestScore / kMaxRowLength;
constexpr std::uint32_t kPeakWeightWithScales = 1U << 12;

float normalDensity(std::uint32_t distance, float sigma) {
  if (sigma == 0) return 1;
  const float deviations = static_cast<float>(distance) / sigma;
  constexpr double kHeight = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  return static_cast<float>(kHeight / sigma * std::exp(-0.5 * (deviations * deviations)));
}

float checkedReach(const ScoreRule& rule) {
  const float tolerance_bins = std::round(rule.tolerance * kBinsPerMz);
  if (!std::isfinite(tolerance_bins) || rule.tolerance < 0) {
    throw std::invalid_argument("the tolerance must be finite and not negative");
  }
  if (rule.arithmetic != Arithmetic::kFloat && rule.tolerance < kLeastIntegerTolerance) {
    throw std::invalid_argument("the tolerance must be at least 0.01 for integer scores");
  }
  return tolerance_bins;
}

}  // namespace

OriginalScore::OriginalScore(const ScoreRule& rule)
    : rule_(rule),
      reach_(static_cast<std::uint32_t>(std::min<float>(checkedReach(rule), kBinCount))),
      densities_(reach_ + 1, 1),
      weights_(reach_ + 1, 1) {
  if (!rule.gaussian) return;
  const auto sigma = static_cast<float>(checkedReach(rule) / 3.0);
  for (std::uint32_t distance = 0; distance <= reach_; ++distance) {
    densities_[distance] = normalDensity(distance, sigma);
    weights_[distance] = weightOf(densities_[distance]);
  }
}

std::uint16_t OriginalScore::weightOf(float density) const {
  if (rule_.arithmetic != Arithmetic::kFloat) {
    const float unit = rule_.arithmetic == Arithmetic::kInt32 ? kInt32Unit : kInt8Unit;
    return static_cast<std::uint16_t>(std::lround(density * unit));
  }
  const std::uint32_t peak_weight = rule_.normalize ? kPeakWeightWithScales : kPeakWeight;
  return static_cast<std::uint16_t>(std::ceil(double{density} / densities_[0] * peak_weight));
}

std::uint32_t OriginalScore::scaleUnit() const {
  return rule_.normalize ? kLargestScore / weights_[0] - kMaxRowLength : 1;
}

std::uint32_t OriginalScore::scale(std::size_t length) const {
  if (length == 0) return 0;
  if (rule_.arithmetic != Arithmetic::kFloat) {
    const float numerator = rule_.arithmetic == Arithmetic::kInt32 ? kInt32Unit : kInt8Scale;
    return static_cast<std::uint32_t>(std::lround(numerator / static_cast<float>(length)));
  }
  return static_cast<std::uint32_t>(divideRoundingUp<std::size_t>(scaleUnit(), length));
}

double OriginalScore::mostBehind(std::int32_t engine_score) const {
  constexpr double kRoomForDoubleRounding = 1 + 1e-12;
  return engine_score * kRoomForDoubleRounding * densities_[0] / weights_[0] / scaleUnit();
}

}  // namespace prefilter::capi
