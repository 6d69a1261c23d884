#pragma once

#include <cstdint>

#include "kernels/shared/binning.h"

namespace prefilter::gpu {

/// Bins from 32-bit masses and floats. It is off by less than half a bin, and aims half a bin low,
/// so it gives an ion's bin or the one below.
struct RoughBinning {
  /// Of a mass in bins, if they are linear. The 257 symbols of a peptide are off by an eighth.
  static constexpr int kFractionBits = 10;
  /// If they are logarithmic. With the floats' errors, an ion above m/z 50 is off by 1.3 ppm.
  static constexpr int kDaltonBits = 16;
  /// A float's logarithm is most exact near 1, so it is taken of the m/z over 2 to this power.
  static constexpr int kMiddleOctave = 10;

  /// 0 if there is none for this matrix.
  double units_per_dalton = 0;
  /// 0 for linear bins.
  float bins_per_octave = 0;
  float middle_bin = 0;

  static RoughBinning of(const Binning& exact, std::uint32_t bin_count) {
    const double bins = exact.binsPerUnit();
    if (!exact.isLogarithmic()) {
      return {bin_count < 1U << (30 - kFractionBits) ? bins * (1U << kFractionBits) : 0};
    }
    // For 10 ppm and 400 ppm. Finer bins need more digits, and a wider one might hold two ions.
    constexpr double kMostBinsPerOctave = 139'000;
    constexpr double kFewestBinsPerOctave = 3400;
    if (bins > kMostBinsPerOctave || bins < kFewestBinsPerOctave ||
        exact.highEdge(bin_count) > 1U << (30 - kDaltonBits)) {
      return {};
    }
    return {1U << kDaltonBits, static_cast<float>(bins),
            static_cast<float>(bins * (kMiddleOctave - Binning::kLowestOctave))};
  }
};

}  // namespace prefilter::gpu
