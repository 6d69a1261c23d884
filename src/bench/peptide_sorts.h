#pragma once

#include "engine/engine_table.h"
#include "peptides/search_space.h"
#include "search/console.h"

namespace prefilter {

/// Prints the median time of each way to sort the peptides that the chosen engine allows.
void timePeptideSorts(const SearchSpace& space, unsigned threads, const ChosenEngine& engine,
                      int repeats, Console& console);

}  // namespace prefilter
