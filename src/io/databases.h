#pragma once

#include <string>
#include <vector>

#include "identify/method.h"
#include "peptides/search_space.h"

namespace prefilter {

/// The proteins of FASTA files with their decoys, and the chemistry that the settings name.
///
/// A protein is a contaminant if its accession has a usual tag, or if there are several files and
/// the name of its own starts with "contam" or "crap". So is the decoy that is made from it.
SearchSpace loadSearchSpace(const std::vector<std::string>& paths, const SearchMethod& method,
                            const Warn& warn);

}  // namespace prefilter
