// Target-decoy competition among the first matches of a cross-link search.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "crosslinks/link_match.h"
#include "crosslinks/linkable_peptides.h"

namespace prefilter {

struct Competitor {
  float score = 0;
  /// How many of its peptides are decoys: 0 for TT, 1 for TD and 2 for DD.
  int decoys = 0;
};

/// For each, the least (TD - DD) / TT of any threshold that accepts it. No threshold lies at or
/// below 0, where a peptide is no better than chance: those get 1.
std::vector<float> qValuesOf(std::span<const Competitor> competitors);

/// Where in the database a cross-link's two residues lie, ascending. A peptide of several proteins
/// counts for the first that has its partner too, or else for the first.
std::array<Position, 2> residuePairOf(const LinkMatch& match, const LinkablePeptides& peptides);

int decoysIn(const LinkMatch& match, const LinkablePeptides& peptides);

/// Sets the q-values. Links within a protein and between proteins compete apart, since chance pairs
/// are nearly all between proteins, and single peptides compete as in any other search.
void estimateLinkErrorRates(std::span<LinkedSpectrum> spectra, const LinkablePeptides& peptides);

}  // namespace prefilter
