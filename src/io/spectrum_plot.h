#pragma once

#include <span>
#include <string>

#include "identify/results/matched_ions.h"

namespace prefilter {

/// Inline SVG of a spectrum with its matched ions, below the peptide with a mark at each bond that
/// they show. The page's style sheet has the classes. The spectrum must have a peak.
std::string spectrumPlot(const PreparedSpectrum& spectrum, const Match& match,
                         std::span<const MatchedIon> ions, const Alphabet& alphabet);

}  // namespace prefilter
