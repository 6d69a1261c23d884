#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "spectra/peak_selection.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// Applied to each spectrum as soon as it is parsed, so that few peaks are in memory at a time.
using PrepareSpectrum = std::function<void(Spectrum&)>;

struct ParsedSpectra {
  /// The MS2 spectra.
  std::vector<Spectrum> spectra;
  std::size_t other_ms_levels = 0;
  std::size_t centroided = 0;
  /// Those whose arrays do not have the length that the spectrum states.
  std::size_t with_wrong_length = 0;
};

constexpr bool isPlausibleCharge(int charge) { return charge >= 1 && charge <= 255; }

/// Keeps a large number finite as a float.
inline float toIntensity(double number) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return std::isfinite(number) ? static_cast<float>(std::clamp(number, 0.0, kLargest))
                               : std::numeric_limits<float>::quiet_NaN();
}

/// Takes from what a file states only what a peptide ion can have.
inline void setPrecursor(double mz, std::vector<int> charges, Spectrum& spectrum) {
  spectrum.precursor_mz = isPlausibleMz(mz) ? mz : 0;
  std::erase_if(charges, std::not_fn(isPlausibleCharge));
  std::ranges::sort(charges);
  charges.erase(std::ranges::unique(charges).begin(), charges.end());
  spectrum.charges = std::move(charges);
}

}  // namespace prefilter
