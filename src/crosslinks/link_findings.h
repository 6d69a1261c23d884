// Why a cross-link search accepts nothing, and other signs of unsuitable settings.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "crosslinks/link_match.h"

namespace prefilter {

struct LinkEvidence {
  const FirstLinks& firsts;
  std::size_t spectra_searched = 0;
  bool has_decoys = false;
};

/// Each says what to change.
std::vector<std::string> warningsAboutLinks(const LinkEvidence& run, double fdr);

/// "2.5%" for 0.025.
std::string asPercent(double fdr);

}  // namespace prefilter
