#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "identify/batch.h"
#include "identify/discovery.h"
#include "identify/error_rates.h"
#include "identify/method.h"
#include "identify/peak_signs.h"
#include "identify/rank/matches.h"
#include "identify/reduction.h"
#include "identify/select/selector.h"

namespace prefilter {

struct Summary {
  SpectrumCounts spectra;
  /// Of the spectra that were searched.
  std::vector<std::size_t> spectra_by_input;
  std::size_t spectra_with_hits = 0;
  std::uint64_t hits = 0;
  std::size_t target_proteins = 0;
  std::size_t decoy_proteins = 0;
  /// Among the targets.
  std::size_t contaminants = 0;
  bool decoys_generated = false;
  /// As DecoySource::added.
  std::size_t added_decoys = 0;
  SelectionReport selection;
  FirstHits first_hits;
  /// None without decoys. The first hits then have no error rates.
  std::optional<IdentifiedCounts> identified;
  PeakSigns signs;
  /// Those that were discovered before the search, or else those of its own hits.
  std::vector<FrequentShift> shifts;
  /// What looks wrong with the settings. A front end must show them.
  std::vector<std::string> warnings;
};

/// The stage that gathers what holds for a whole run.
class Summarizer {
 public:
  /// What is wanted beyond the counts.
  struct Extras {
    /// To look for frequent shifts, and to name them by these modifications.
    std::optional<std::span<const Modification>> catalogue{};
    /// The shifts to report in place of those.
    std::span<const FrequentShift> discovered{};
    /// Is given every candidate, if there is one.
    DatabaseReducer* reducer = nullptr;
  };

  Summarizer(const SearchSpace& space, const SearchMethod& method, Extras extras);

  /// Throws InvalidOption once there are more hits than the settings allow.
  void addCandidates(std::span<const HitList> lists, const PeptideTable& peptides,
                     std::span<const MatchList> matches);
  void addResults(const Results& results);
  void addSelection(const SelectionReport& report) { summary_.selection = report; }

  /// Of the results so far. To be called once.
  [[nodiscard]] Summary finish();

 private:
  const SearchSpace& space_;
  const Settings& settings_;
  Extras extras_;
  Summary summary_;
  PeakGauge gauge_;
  std::optional<ShiftDiscovery> discovery_;
};

}  // namespace prefilter
