// Signs that a run's settings do not suit its spectra.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "learn/frequent_shifts.h"
#include "learn/peak_signs.h"
#include "search/settings.h"
#include "statistics/error_rates.h"

namespace prefilter {

struct RunEvidence {
  const FirstHits& first_hits;
  std::span<const FrequentShift> shifts;
  std::size_t spectra_searched = 0;
  bool has_decoys = false;
  PeakSigns signs;
};

/// Each says what to change. `chemistry` is the one that was searched with.
std::vector<std::string> warningsAbout(const RunEvidence& run, const Settings& settings,
                                       const Chemistry& chemistry);

}  // namespace prefilter
