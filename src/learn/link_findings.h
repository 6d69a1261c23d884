// Why a cross-link search accepts nothing, and other signs of unsuitable settings.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "learn/peak_signs.h"
#include "search/crosslinks/link_match.h"
#include "search/settings.h"

namespace prefilter {

struct LinkEvidence {
  const FirstLinks& firsts;
  std::size_t spectra_searched = 0;
  bool has_decoys = false;
  PeakSigns signs{};
};

/// Each says what to change.
std::vector<std::string> warningsAboutLinks(const LinkEvidence& run, const Settings& settings,
                                            const Chemistry& chemistry, double fdr);

/// "2.5%" for 0.025.
std::string asPercent(double fdr);

}  // namespace prefilter
