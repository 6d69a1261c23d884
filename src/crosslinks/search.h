// A cross-link search: read -> select first peptides -> pair -> estimate the error rates.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crosslinks/link_match.h"
#include "crosslinks/link_scorer.h"
#include "crosslinks/link_store.h"
#include "crosslinks/linkable_peptides.h"
#include "identify/batch.h"
#include "identify/console.h"
#include "identify/method.h"
#include "identify/select/selector.h"
#include "identify/stage_clock.h"

namespace prefilter {

struct AnnotatedPair {
  /// As in LinkedSpectrum.
  std::size_t number = 0;
  PreparedSpectrum spectrum;
  LinkMatch match;
  std::vector<LinkIon> ions{};
};

struct CrosslinkResults {
  /// What the matches' rows refer to.
  std::unique_ptr<const LinkablePeptides> peptides;
  /// Those with a match, in the order of the input. Without decoys every q-value is 1.
  LinkStore spectra;
  /// One for each input file.
  std::vector<SpectrumCounts> counts{};
  SelectionReport selection{};
  /// The best cross-link of two targets.
  std::optional<AnnotatedPair> best_pair{};
  /// What looks wrong with the settings. The console has been given them.
  std::vector<std::string> warnings{};
};

/// The results refer to `space`, and keep a nameless file beside `scratch_path`. Throws
/// InvalidOption if a limit is too low, EngineError, CannotWrite, and whatever the source throws.
CrosslinkResults searchCrosslinks(SpectrumSource& source, const SearchSpace& space,
                                  const SearchMethod& method, const CrosslinkOptions& options,
                                  const std::string& scratch_path, Console& console,
                                  StageClock& clock);

}  // namespace prefilter
