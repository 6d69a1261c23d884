#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "peptides/proteins/decoys.h"
#include "peptides/proteins/protein_database.h"

namespace prefilter {

/// A decoy's accession without its tag, or a target's as it is.
std::string untaggedAccession(const Protein& protein, const DecoySource& decoys);

/// For each protein its partner, a decoy for a target and a target for a decoy.
///
/// A database's own decoys are paired by accession, and those left over by length. A partner need
/// not be made from its target: it is enough that the two are as likely to match by chance, and
/// that the spectra had no say in the pairing. Proteins stay single where one kind runs out.
std::vector<std::optional<std::size_t>> pairProteins(const ProteinDatabase& database,
                                                     const DecoySource& decoys);

}  // namespace prefilter
