// The searches that select for the reduced database, beside the run's own.
#pragma once

#include <span>

#include "learn/frequent_shifts.h"
#include "pipeline/analysis.h"
#include "pipeline/explained_spectra.h"

namespace prefilter {

/// Whether the job has such searches, and so reads its spectra again.
bool selectsFurther(const Job& job);

/// Of what may be kept for chance hits.
double chancePartOfOwnSearch(const Job& job);

/// What the run's own search leaves to the others.
struct OwnSearch {
  const Settings& settings;
  ExplainedSpectra explained;
  /// The frequent ones, if it allows any shift.
  std::span<const FrequentShift> shifts;
  Reporter reporter;
};

/// Before the run's own search. Throws InvalidOption if one of the others would not fit the memory.
void requireRoomToSelect(Run& run, const SearchMethod& own);

/// Adds the hits of the next engine's search to `reducer`, and in the wide scope those of any
/// likely search. Each takes the spectra that the earlier ones have not explained.
void selectFurther(Run& run, OwnSearch own, DatabaseReducer& reducer);

}  // namespace prefilter
