// The way to search few spectra against very many peptides. Sorting and indexing a peptide costs
// several times as much as scoring it once, so each is scored as the digestion yields it, and only
// the best go on to the engine, which ranks them as it would among all.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "candidates/form_list.h"
#include "options/search_options.h"

namespace prefilter {

/// Forms that include each spectrum's best hits to the options' depth, with all their places. Not
/// for a normalised score. Returns nothing if they would take more than `bytes`. `report` is told,
/// from any thread, the share of the work that is done.
std::optional<FormList> shortlist(const SearchSpace& space,
                                  std::span<const Spectrum* const> spectra,
                                  const SearchOptions& options, std::uint64_t bytes,
                                  const std::function<void(double)>& report);

}  // namespace prefilter
