#pragma once

#include <span>

#include "candidates/fragment_ions.h"
#include "candidates/peptide_table.h"
#include "core/packed_peptides.h"

namespace prefilter {

RowRule rowRule(const FragmentIons& ions, Tolerance tolerance, std::span<const IonType> ion_types);

/// A view of `peptides` as the rows of a fragment matrix.
/// Throws InvalidOption if the tolerance is too fine for the heaviest ion.
PackedPeptides packPeptides(const PeptideTable& peptides, const RowRule& rule);

}  // namespace prefilter
