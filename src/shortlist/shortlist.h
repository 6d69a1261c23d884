// The way to search few spectra against very many peptides. Sorting and indexing a peptide costs
// several times as much as scoring it once, so each is scored as the digestion yields it, and only
// the best go on to the engine, which ranks them as it would among all.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "candidates/form_list.h"
#include "options/search_options.h"

namespace prefilter {

/// The memory that shortlist() needs.
std::uint64_t shortlistBytes(std::span<const Spectrum* const> spectra,
                             const SearchOptions& options);

/// Forms that include each spectrum's best hits to the options' depth, with all their places. Not
/// for a normalised score. `report` is told, from any thread, the share of the work that is done.
FormList shortlist(const SearchSpace& space, std::span<const Spectrum* const> spectra,
                   const SearchOptions& options, const std::function<void(double)>& report);

}  // namespace prefilter
