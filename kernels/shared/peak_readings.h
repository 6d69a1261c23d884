// What the second stage knows of a spectrum's peaks, and which of them it gives to an ion.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "base/host_device.h"
#include "base/mass.h"
#include "kernels/shared/match_model.h"
#include "kernels/shared/partition_point.h"

namespace prefilter {

/// Weaker ones add next to nothing.
inline constexpr std::size_t kMostReadPeaks = 512;

/// A peak as a singly charged ion, or as a doubly charged one moved to one charge.
struct PeakReading {
  double mz = 0;
  float inverse_tolerance = 0;
  /// The weighted sum of its cues, by terminus.
  std::array<float, 2> worth{};
  /// Below kMostReadPeaks.
  std::uint16_t peak = 0;
};

struct FoundPeak {
  const PeakReading* reading = nullptr;
  /// From -1 to 1, in tolerances.
  float error = 0;
};

/// A spectrum's readings, ascending by m/z.
class PeakReadings {
 public:
  PREFILTER_HOST_DEVICE PeakReadings(std::span<const PeakReading> readings, Tolerance tolerance,
                                     const CueValues& weights)
      : readings_(readings),
        tolerance_(tolerance),
        error_weight_(weights.at(Cue::kSquaredError, kNTerminus)) {}

  /// It knows no quicker test than find().
  [[nodiscard]] PREFILTER_HOST_DEVICE static bool mayHave(double /*mz*/) { return true; }

  /// The reading within the tolerance that is worth the most, if there is one.
  [[nodiscard]] PREFILTER_HOST_DEVICE FoundPeak find(double mz, Terminus terminus) const {
    const double lowest = mz - reachAt(mz);
    return findFrom(partitionPoint(std::size_t{0}, readings_.size(),
                                   [&](std::size_t i) { return readings_[i].mz < lowest; }),
                    mz, terminus);
  }

  /// The same, if no reading before `first` is within the tolerance.
  [[nodiscard]] PREFILTER_HOST_DEVICE FoundPeak findFrom(std::size_t first, double mz,
                                                         Terminus terminus) const {
    FoundPeak best;
    if (mz <= 0) return best;
    const double highest = mz + reachAt(mz);
    float most = std::numeric_limits<float>::lowest();
    for (std::size_t i = first; i < readings_.size() && readings_[i].mz <= highest; ++i) {
      const PeakReading& reading = readings_[i];
      const float error = static_cast<float>(reading.mz - mz) * reading.inverse_tolerance;
      const float worth = reading.worth[terminus] + error_weight_ * error * error;
      if (std::fabs(error) > 1 || worth <= most) continue;
      most = worth;
      best = {&reading, error};
    }
    return best;
  }

 private:
  /// Moving a doubly charged peak to one charge doubles its error.
  [[nodiscard]] PREFILTER_HOST_DEVICE double reachAt(double mz) const {
    return 2.1 * tolerance_.daltonsAt(mz);
  }

  std::span<const PeakReading> readings_;
  Tolerance tolerance_;
  float error_weight_;
};

}  // namespace prefilter
