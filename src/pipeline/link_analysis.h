#pragma once

#include <memory>

#include "pipeline/analysis.h"

namespace prefilter {

/// A linked peptide is one with a large shift, so an open search with complements finds it.
Settings firstStageSettings(const SearchMethod& method, const CrosslinkOptions& options);

/// The stages for pairs of peptides. Throws InvalidOption if all peptides do not fit the budget.
std::unique_ptr<Analysis> analyseLinks(Run& run, const SearchMethod& method,
                                       const CrosslinkOptions& options);

}  // namespace prefilter
