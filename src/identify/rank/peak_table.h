#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/mass.h"
#include "identify/rank/match_model.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// A spectrum's peaks with what a match to each is worth, for quick look-ups by m/z.
class PeakTable {
 public:
  /// Weaker ones add next to nothing.
  static constexpr std::size_t kMostPeaks = 512;
  static constexpr std::size_t kPeakCues = static_cast<std::size_t>(Cue::kIsLoss) + 1;

  /// A peak as a singly charged ion, or as a doubly charged one moved to one charge.
  struct Reading {
    double mz = 0;
    float inverse_tolerance = 0;
    /// The weighted sum of the cues, by terminus.
    std::array<float, 2> worth{};
    /// Below kMostPeaks.
    std::uint16_t peak = 0;
    std::array<float, kPeakCues> cues{};
  };

  struct Found {
    const Reading* reading = nullptr;
    /// From -1 to 1, in tolerances.
    float error = 0;
  };

  PeakTable(Tolerance tolerance, const CueValues& weights);

  void assign(const PreparedSpectrum& spectrum);

  /// False for nearly every m/z that has no peak.
  [[nodiscard]] bool mayHave(double mz) const { return first_in_cell_[cellOf(mz)] != kNone; }
  /// The reading within the tolerance that is worth the most, if there is one.
  [[nodiscard]] Found find(double mz, Terminus terminus) const;

 private:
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
  const CueValues& weights_;
  double cells_per_mz_;
  std::vector<WeightedPeak> peaks_;
  /// Ascending by m/z.
  std::vector<Reading> readings_;
  std::vector<std::uint16_t> first_in_cell_ = std::vector<std::uint16_t>(kCells, kNone);
};

}  // namespace prefilter
