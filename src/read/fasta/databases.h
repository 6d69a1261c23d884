#pragma once

#include <string>
#include <vector>

#include "options/chemistry/chemistry_catalogue.h"
#include "peptides/search_space.h"
#include "search/method.h"

namespace prefilter {

/// The proteins of FASTA files with their decoys, and the chemistry that the settings name.
///
/// A protein is a contaminant if its accession has a usual tag, or if there are several files and
/// the name of its own starts with "contam" or "crap". So is the decoy that is made from it.
SearchSpace loadSearchSpace(const std::vector<std::string>& paths, const SearchMethod& method,
                            const ChemistryCatalogue& catalogue, const Warn& warn);

}  // namespace prefilter
