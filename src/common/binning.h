#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "common/mass.h"
#include "core/host_device.h"
#include "prefilter/search.h"

namespace prefilter {

/// Maps an m/z to a column of the matrix. A bin is half the tolerance wide, on a logarithmic scale
/// for ppm, so an ion within the tolerance of a peak lies at most kReach bins from it.
class Binning {
 public:
  static constexpr std::uint32_t kReach = 2;

  explicit Binning(Tolerance tolerance);

  /// Never decreases as `mz` grows. Gives kMaxBins for whatever no matrix can hold.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t operator()(double mz) const {
    const double position = logarithmic_ ? octavesAboveLowest(std::max(mz, +kLowestMz)) : mz;
    return static_cast<std::uint32_t>(
        std::clamp(position * bins_per_unit_ + 0.5, 0.0, double{kMaxBins}));
  }

  /// At most the lowest m/z of a bin, and at least its highest.
  [[nodiscard]] double lowEdge(std::uint32_t bin) const;
  [[nodiscard]] double highEdge(std::uint32_t bin) const;

 private:
  [[nodiscard]] double mzAt(double bins) const;

  static constexpr int kLowestOctave = 3;
  static constexpr double kLowestMz = 1 << kLowestOctave;
  static constexpr int kTableBits = 10;

  /// log2 by linear interpolation. It is off by at most 0.12 ppm, alike for ions and peaks, and
  /// takes a fraction of the time of std::log2, which would run once per ion of the database.
  [[nodiscard]] PREFILTER_HOST_DEVICE double octavesAboveLowest(double mz) const {
    constexpr int kFractionBits = 52 - kTableBits;
    constexpr std::uint64_t kOne = std::uint64_t{1} << kFractionBits;
    const auto bits = std::bit_cast<std::uint64_t>(mz);
    const int octave = static_cast<int>(bits >> 52) - 1023 - kLowestOctave;
    const std::uint64_t step = (bits >> kFractionBits) % (1U << kTableBits);
    const double fraction = static_cast<double>(static_cast<std::int64_t>(bits % kOne)) / kOne;
    return octave + (log2_[step] + fraction * (log2_[step + 1] - log2_[step]));
  }

  bool logarithmic_;
  double bins_per_unit_;
  std::array<double, (1U << kTableBits) + 1> log2_{};
};

}  // namespace prefilter
