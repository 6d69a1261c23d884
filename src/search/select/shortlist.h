// The way to search few spectra against very many peptides. Sorting and indexing a peptide costs
// several times as much as scoring it once, so each is scored as the digestion yields it, and only
// the best go on to the engine, which ranks them as it would among all.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>

#include "peptides/occurrences.h"
#include "search/method.h"

namespace prefilter {

/// So many are indexed in a few seconds, and are one partition on nearly any GPU.
inline constexpr std::uint64_t kMostOccurrencesOfSmallSpace = 1U << 25;

/// The search of one batch of spectra.
struct BatchWork {
  std::uint64_t all_occurrences = 0;
  /// As PrecursorCoverage counts them.
  std::uint64_t covered_occurrences = 0;
  double pairs = 0;
  double fraction_of_run = 1;
  std::size_t partitions = 1;
  bool on_gpu = false;
};

/// The time that indexing the peptides takes, as a number of pairs that are scored in it.
double costOfIndexing(const BatchWork& work);

/// Whether scoring the pairs takes less time than indexing the peptides, as far as counts can tell.
bool shortlistIsQuicker(const BatchWork& work);

/// Occurrences that include all those of each spectrum's best hits, to the settings' depth. Not for
/// a normalised score. `report` is told, from any thread, the fraction of the work that is done.
///
/// Returns nothing if they would take more than `bytes`, or as soon as the rest of the work looks
/// dearer than `cost_of_indexing`. That is so where many proteins share the peptides: an index
/// holds each once, but here each spectrum scores and keeps every copy.
std::optional<OccurrenceList> shortlist(
    const SearchSpace& space, std::span<const PreparedSpectrum> spectra, const SearchMethod& method,
    std::uint64_t bytes, const std::function<void(double)>& report,
    double cost_of_indexing = std::numeric_limits<double>::infinity());

}  // namespace prefilter
