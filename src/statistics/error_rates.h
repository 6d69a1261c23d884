// Target-decoy competition among the first hits of a run.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "matches/first_hit.h"

namespace prefilter {

/// The targets at 1% FDR.
struct IdentifiedCounts {
  std::size_t spectra = 0;
  /// Of those, the ones with a mass shift, and those of a co-isolated peptide.
  std::size_t shifted_spectra = 0;
  std::size_t coisolated_spectra = 0;
  std::size_t peptides = 0;
};

/// Sets each hit's three error rates, with the FDR as (decoys + 1) / targets. Shifted hits compete
/// only with each other: in one pool, the false hits would gather among them.
IdentifiedCounts estimateErrorRates(FirstHits& hits);

/// Lower is better. Unlike the score, it ranks shifted and unshifted hits together.
inline std::pair<float, float> doubtOf(const FirstHit& hit) {
  return {hit.peptide_q_value, -hit.score};
}

/// Sets `q_value` for protein groups, each of which one peptide's best hit stands for. They compete
/// in one list, in the order of doubtOf(), and none passes unless that peptide does.
void estimateGroupQValues(std::vector<FirstHit*> groups);

/// A score that every hit at 1% FDR reaches, of spectra or of peptides, among the shifted or the
/// unshifted hits. It allows a few more decoys, so the plain hits of a run that is too small to
/// show 1% reach it too. It stays the same if targets and decoys swap their labels.
float leastPlausibleScore(const FirstHits& hits, bool is_shifted);

}  // namespace prefilter
