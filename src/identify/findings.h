// Signs that a run's settings do not suit its spectra.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "identify/discovery.h"
#include "identify/error_rates.h"
#include "identify/settings.h"

namespace prefilter {

/// Judges the fragments' resolution from the peaks and the stated analyser alone, so that it holds
/// when wrong settings identify nothing.
class ResolutionGauge {
 public:
  /// Any thread may call it.
  void add(const PreparedSpectrum& spectrum);
  [[nodiscard]] Resolution resolution() const;

 private:
  /// Pairs of peaks that lie one leucine apart, to within each of four margins.
  std::array<std::atomic<std::uint64_t>, 4> spacings_{};
  /// The spectra that state each Resolution.
  std::array<std::atomic<std::uint64_t>, 3> stated_{};
};

struct RunEvidence {
  const FirstHits& first_hits;
  std::span<const FrequentShift> shifts;
  std::size_t spectra_searched = 0;
  bool has_decoys = false;
  Resolution resolution = Resolution::kUnknown;
};

/// Each says what to change.
std::vector<std::string> warningsAbout(const RunEvidence& run, const Settings& settings);

/// No search adds a shift that stands in place of a fixed modification.
void warnOfReplacedModifications(std::span<const FrequentShift> shifts, const Warn& warn);

}  // namespace prefilter
