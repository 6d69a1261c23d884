#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "capi/call.h"

namespace prefilter::capi {

/// CandidateVectorSearch's score as the integer weights and row scales that the engines take.
/// For its integer arithmetics these are the original's own; for float they are fixed-point,
/// and rounded up.
class OriginalScore {
 public:
  /// Throws std::invalid_argument for a tolerance that the rule does not allow.
  explicit OriginalScore(const ScoreRule& rule);

  [[nodiscard]] bool normalizes() const { return rule_.normalize; }
  /// Whether weight() and scale() are coarser than the densities and the division of the original.
  [[nodiscard]] bool isRounded() const {
    return rule_.arithmetic == Arithmetic::kFloat && (rule_.gaussian || rule_.normalize);
  }

  [[nodiscard]] std::uint16_t weight(std::uint32_t distance) const { return weights_[distance]; }
  [[nodiscard]] float density(std::uint32_t distance) const { return densities_[distance]; }
  /// The float score of a row that is not empty, and whose densities add up to `sum`.
  [[nodiscard]] double unrounded(double sum, std::size_t length) const {
    return rule_.normalize ? sum / static_cast<double>(length) : sum;
  }
  /// The factor for a row of `length` bins, if scores are normalised.
  [[nodiscard]] std::uint32_t scale(std::size_t length) const;
  /// If the score is rounded: the most that a row can score unrounded, if an engine gives it no
  /// more than `engine_score`.
  [[nodiscard]] double mostBehind(std::int32_t engine_score) const;

  /// Calls `visit(bin, distance)` for each bin that a peak covers, in ascending order. The
  /// distance is to the nearest peak, whose weight is the largest.
  template <typename Visit>
  void forEachCoveredBin(std::span<const std::uint32_t> unsorted_peaks, Visit visit) const {
    std::vector<std::uint32_t> peaks(unsorted_peaks.begin(), unsorted_peaks.end());
    std::ranges::sort(peaks);
    std::uint32_t bin = 0;
    for (std::size_t i = 0; i < peaks.size(); ++i) {
      const std::uint32_t peak = peaks[i];
      const std::uint32_t border = i + 1 < peaks.size() ? (peak + peaks[i + 1]) / 2 : kBinCount - 1;
      bin = std::max(bin, peak - std::min(peak, reach_));
      for (; bin <= std::min(peak + reach_, border); ++bin) {
        visit(bin, bin < peak ? peak - bin : bin - peak);
      }
    }
  }

 private:
  [[nodiscard]] std::uint16_t weightOf(float density) const;
  /// What a fixed-point scale divides by the row's length. It leaves room for rounding up.
  [[nodiscard]] std::uint32_t scaleUnit() const;

  ScoreRule rule_;
  std::uint32_t reach_;
  std::vector<float> densities_;
  std::vector<std::uint16_t> weights_;
};

}  // namespace prefilter::capi
