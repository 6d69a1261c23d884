#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/mass.h"
#include "kernels/shared/peak_readings.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// A spectrum's peaks with what a match to each is worth, for quick look-ups by m/z.
class PeakTable {
 public:
  using PeakCues = std::array<float, static_cast<std::size_t>(Cue::kIsLoss) + 1>;

  PeakTable(Tolerance tolerance, const CueValues& weights);

  void assign(const PreparedSpectrum& spectrum);
  /// Instead, for a table that is asked only for its readings().
  void read(const PreparedSpectrum& spectrum);

  /// False for nearly every m/z that has no peak.
  [[nodiscard]] bool mayHave(double mz) const { return first_in_cell_[cellOf(mz)] != kNone; }
  /// As in PeakReadings.
  [[nodiscard]] FoundPeak find(double mz, Terminus terminus) const {
    return PeakReadings(readings_, tolerance_, weights_)
        .findFrom(first_in_cell_[cellOf(mz)], mz, terminus);
  }

  /// Ascending by m/z.
  [[nodiscard]] std::span<const PeakReading> readings() const { return readings_; }
  /// Of one of those.
  [[nodiscard]] const PeakCues& cuesOf(const PeakReading& reading) const {
    return cued_[&reading - readings_.data()].cues;
  }

 private:
  struct CuedReading : PeakReading {
    PeakCues cues{};

    float& cue(Cue which) { return cues[static_cast<std::size_t>(which)]; }
  };

  static constexpr std::uint16_t kNone = 0xFFFF;
  /// The last also takes whatever lies beyond it.
  static constexpr int kCells = 1 << 16;

  /// A negative m/z wraps around, and so lies beyond the last cell too.
  [[nodiscard]] std::ptrdiff_t cellOf(double mz) const {
    const auto cell = static_cast<std::uint64_t>(static_cast<std::int64_t>(mz * cells_per_mz_));
    return static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(cell, kCells - 1));
  }
  void readSinglyCharged(const PreparedSpectrum& spectrum);
  void addDoublyCharged(const PreparedSpectrum& spectrum);
  void markCells(bool is_filled);

  Tolerance tolerance_;
  CueValues weights_;
  double cells_per_mz_;
  std::vector<WeightedPeak> peaks_;
  std::vector<CuedReading> cued_;
  /// The same without their cues, which the score does not need.
  std::vector<PeakReading> readings_;
  std::vector<std::uint16_t> first_in_cell_ = std::vector<std::uint16_t>(kCells, kNone);
};

}  // namespace prefilter
