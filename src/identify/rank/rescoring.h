// The second stage: it reorders the engine's best candidates, and calibrates their scores.
#pragma once

#include <span>

#include "identify/method.h"
#include "identify/select/candidates.h"
#include "peptides/search_space.h"

namespace prefilter {

/// Gives each hit the negative log10 of its e-value, in steps of Scoring::kCalibratedUnit, and
/// leaves each list with the settings' rankedHits(). It never looks at a target or decoy label.
void rescore(std::span<const PreparedSpectrum> spectra, Candidates& candidates,
             const SearchSpace& space, const SearchMethod& method);

/// The score that one wrong candidate of a spectrum is expected to reach. `scores` are those of its
/// rescored candidates, best first.
double chanceLevel(std::span<const float> scores, double chance_scale);

}  // namespace prefilter
