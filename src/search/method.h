#pragma once

#include <utility>
#include <vector>

#include "search/host_budget.h"
#include "search/settings.h"
#include "spectra/precursor_windows.h"
#include "spectra/scoring.h"

namespace prefilter {

/// How much too high a file's m/z are.
struct MassError {
  double precursor_ppm = 0;
  double fragment_ppm = 0;
};

/// The settings of one pass over the spectra, and what follows from them.
struct SearchMethod {
  explicit SearchMethod(Settings wanted) : settings(std::move(wanted)) {
    settings.searcher.threads = budget.threads();
  }

  /// With no more threads than the budget has room for.
  Settings settings;
  HostBudget budget{settings};
  Scoring scoring{settings.score, settings.fragment, settings.precursor};
  PrecursorWindows windows{settings.precursor};
  /// By input, what to take off before the spectra are prepared. Further inputs stay as they are.
  std::vector<MassError> corrections{};

  [[nodiscard]] unsigned threads() const { return settings.threads(); }
};

}  // namespace prefilter
