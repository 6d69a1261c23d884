#pragma once

#include <string>

#include "peptides/search_space.h"
#include "search/console.h"
#include "search/spectrum_store.h"

namespace prefilter {

/// Searches, and writes what `share/benchmark fit` fits the second stage's weights to: a line for
/// each match with the native ID, the residues, the decoy flag, the prior and every cue.
void writeCueTable(const std::string& path, SpectrumStore& spectra, const SearchSpace& space,
                   const SearchMethod& method, Console& console);

}  // namespace prefilter
