// From a spectrum's candidates to its matches, with their features.
#pragma once

#include <vector>

#include "matches/match.h"
#include "search/pass.h"

namespace prefilter {

/// Rescores the candidates in place, if the score has a second stage that they have not been
/// through, and returns the matches to report for each spectrum. They point into its peptides and
/// `space`.
std::vector<MatchList> rankCandidates(const SelectedPart& part, const SearchSpace& space,
                                      const SearchMethod& method);

}  // namespace prefilter
