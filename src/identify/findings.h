#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "identify/settings.h"
#include "identify/statistics.h"

namespace prefilter {

/// A mass shift that several identifications share.
struct CommonShift {
  double daltons = 0;
  std::size_t count = 0;
};

/// What a run's first hits and peaks say about it.
struct Findings {
  /// All of these are of one in so many spectra.
  std::size_t stride = 1;
  /// Best first.
  std::vector<FirstHit> first_hits;
  /// Without decoys there are no q-values, and every first hit counts as identified.
  bool has_decoys = false;
  std::vector<FirstHit> identified;
  /// The commonest first.
  std::vector<CommonShift> shifts;
  /// Signs of wrong settings, each with what to change.
  std::vector<std::string> warnings;
};

Findings examine(const RunStatistics& statistics, const Settings& settings,
                 std::size_t spectra_searched, bool has_decoys);

}  // namespace prefilter
