#include "search/rank/fragment_matcher.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace prefilter {
namespace {

// The hyperscore takes intensities as percentages of the highest peak, as X!Tandem does.
constexpr double kHighestPeak = 100;

/// Summing an isotope cluster can overflow a float.
double intensityOf(const WeightedPeak& peak) {
  return std::min(peak.intensity, std::numeric_limits<float>::max());
}

/// std::lgamma writes a global variable.
double logFactorial(int count) {
  static const auto table = [] {
    std::array<double, 256> sums{};
    for (std::size_t n = 2; n < sums.size(); ++n) sums[n] = sums[n - 1] + std::log(n);
    return sums;
  }();
  return table.at(static_cast<std::size_t>(count));
}

/// Whether the ion with `index + 1` residues holds the residue at `site`.
bool holdsSite(IonType type, std::size_t index, std::size_t bonds, std::size_t site) {
  return holdsNTerminus(type) ? site <= index : site >= bonds - index;
}

}  // namespace

void FragmentMatcher::setSpectrum(const PreparedSpectrum& spectrum) {
  ion_types_ = options_.ionTypesFor(spectrum.activation);
  peaks_ = spectrum.peaks;
  total_intensity_ = highest_intensity_ = 0;
  for (const WeightedPeak& peak : peaks_) {
    if (!peak.is_doubled) total_intensity_ += intensityOf(peak);
    highest_intensity_ = std::max(highest_intensity_, intensityOf(peak));
  }
  explained_by_.resize(peaks_.size());
}

FragmentMatches FragmentMatcher::match(std::span<const Symbol> symbols, double shift) {
  series_.clear();
  for (const IonType type : ion_types_) matchSeries(symbols, type, shift);
  const std::size_t bonds = series_.size() / ion_types_.size();
  return summarize(bonds, shift != 0 ? bestSite(bonds) : 0);
}

void FragmentMatcher::matchSeries(std::span<const Symbol> symbols, IonType type, double shift) {
  std::size_t cursor = 0;
  std::size_t bare_cursor = 0;
  std::size_t shifted_cursor = 0;
  ions_.forEachWithLoss(symbols, type, [&](double mz, double labile_daltons) {
    const WeightedPeak* const peak = strongestNear(mz, cursor);
    const WeightedPeak* const bare = peak == nullptr && labile_daltons != 0
                                         ? strongestNear(mz - labile_daltons, bare_cursor)
                                         : nullptr;
    if (bare != nullptr) {
      series_.push_back({bare, mz - labile_daltons, false});
    } else if (peak != nullptr || shift == 0 || mz + shift <= 0) {
      series_.push_back({peak, mz, false});
    } else {
      series_.push_back({strongestNear(mz + shift, shifted_cursor), mz + shift, true});
    }
  });
}

/// Ions ascend, so `cursor` moves only forward.
const WeightedPeak* FragmentMatcher::strongestNear(double mz, std::size_t& cursor) const {
  const double half_width = options_.tolerance.daltonsAt(mz);
  while (cursor < peaks_.size() && peaks_[cursor].mz < mz - half_width) ++cursor;
  const WeightedPeak* strongest = nullptr;
  for (std::size_t i = cursor; i < peaks_.size() && peaks_[i].mz <= mz + half_width; ++i) {
    if (strongest == nullptr || peaks_[i].intensity > strongest->intensity) strongest = &peaks_[i];
  }
  return strongest;
}

/// The position of the measured peak, which for a 2+ reading is the one that it was made from.
std::size_t FragmentMatcher::sourceOf(const WeightedPeak& peak) const {
  if (!peak.is_doubled) return static_cast<std::size_t>(&peak - peaks_.data());
  constexpr double kRounding = 1e-9;
  const double mz = (peak.mz + kProtonDaltons) / 2 - kRounding;
  const auto source = std::ranges::lower_bound(peaks_, mz, {}, &WeightedPeak::mz);
  return std::min(static_cast<std::size_t>(source - peaks_.begin()), peaks_.size() - 1);
}

std::size_t FragmentMatcher::bestSite(std::size_t bonds) const {
  std::size_t best = 0;
  int best_gain = 0;
  // Moving the site over a bond takes it out of one N-terminal ion and into one C-terminal ion.
  int gain = 0;
  for (std::size_t bond = 0; bond < bonds; ++bond) {
    for (std::size_t series = 0; series < ion_types_.size(); ++series) {
      const bool from_n = holdsNTerminus(ion_types_[series]);
      const Ion& ion = series_[series * bonds + (from_n ? bond : bonds - 1 - bond)];
      if (ion.is_shifted && ion.peak != nullptr) gain += from_n ? -1 : 1;
    }
    if (gain > best_gain) {
      best_gain = gain;
      best = bond + 1;
    }
  }
  return best;
}

FragmentMatches FragmentMatcher::summarize(std::size_t bonds, std::size_t site) {
  FragmentMatches result{.site = site};
  ++peptide_number_;
  int matched = 0;
  double intensity = 0;
  double relative_error = 0;
  const Ion* ion = series_.data();
  for (const IonType type : ion_types_) {
    const auto series = static_cast<std::size_t>(type);
    int run = 0;
    for (std::size_t index = 0; index < bonds; ++index, ++ion) {
      if (ion->peak == nullptr || (ion->is_shifted && !holdsSite(type, index, bonds, site))) {
        run = 0;
        continue;
      }
      ++result.matched[series];
      result.longest_run[series] = std::max(result.longest_run[series], ++run);
      result.shifted += ion->is_shifted ? 1 : 0;
      relative_error += std::abs(ion->peak->mz - ion->mz) / ion->mz;
      std::size_t& explainer = explained_by_[sourceOf(*ion->peak)];
      if (explainer != peptide_number_) intensity += intensityOf(*ion->peak);
      explainer = peptide_number_;
    }
    matched += result.matched[series];
    result.hyperscore += logFactorial(result.matched[series]);
  }
  if (matched == 0) return result;
  result.hyperscore += std::log1p(kHighestPeak * intensity / highest_intensity_);
  result.explained_intensity = intensity / total_intensity_;
  result.error_ppm = 1e6 * relative_error / matched;
  return result;
}

}  // namespace prefilter
