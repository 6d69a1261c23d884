#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "matches/match.h"
#include "search/pass.h"

namespace prefilter {

/// How well each searched spectrum is explained so far. Only scores count, never a hit's label.
class ExplainedSpectra {
 public:
  enum class By : std::uint8_t { kNothing, kShift, kPeptide, kNotSearched };

  /// Only a calibrated score can explain a spectrum.
  void add(const SelectedPart& part, std::span<const MatchList> matches, bool is_calibrated) {
    by_input_.resize(std::max(by_input_.size(), part.part.file + 1));
    std::vector<By>& states = by_input_[part.part.file];
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const PreparedSpectrum& spectrum = part.spectra[i];
      if (spectrum.source != PrecursorSource::kStated) continue;
      By by = By::kNothing;
      if (is_calibrated && !matches[i].empty() && matches[i].front().score >= kLeastScore)
        by = matches[i].front().isShifted() ? By::kShift : By::kPeptide;
      states.resize(std::max(states.size(), spectrum.position + 1), By::kNotSearched);
      By& state = states[spectrum.position];
      // Each stated precursor needs its own hit.
      if (spectrum.precursor_number > 0) {
        state = std::min(state, by);
      } else if (state == By::kNotSearched || state < by) {
        state = by;
      }
    }
  }

  void forget() {
    for (std::vector<By>& states : by_input_)
      std::ranges::replace_if(
          states, [](By by) { return by != By::kNotSearched; }, By::kNothing);
  }

  [[nodiscard]] bool lacks(By wanted, std::size_t input, std::size_t position) const {
    return position < by_input_[input].size() && by_input_[input][position] < wanted;
  }

  [[nodiscard]] std::size_t countLacking(By wanted) const {
    std::size_t count = 0;
    for (const std::vector<By>& states : by_input_)
      count += std::ranges::count_if(states, [&](By by) { return by < wanted; });
    return count;
  }

 private:
  /// Far above chance, since a wrong relative of the right peptide scores above it too.
  static constexpr double kLeastScore = 4;

  /// By each spectrum's position in its input.
  std::vector<std::vector<By>> by_input_;
};

}  // namespace prefilter
