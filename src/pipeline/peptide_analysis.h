#pragma once

#include <memory>
#include <span>

#include "learn/discovery.h"
#include "pipeline/analysis.h"

namespace prefilter {

/// The stages for single peptides. `discovered` are the shifts to report, if the run looked for
/// any.
std::unique_ptr<Analysis> analysePeptides(Run& run, const SearchMethod& method,
                                          std::span<const FrequentShift> discovered);

/// A search that keeps only the frequent shifts, which it names by `names`.
Exploration explore(Run& run, const SearchMethod& method, std::span<const Modification> names);

}  // namespace prefilter
