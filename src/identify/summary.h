#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "identify/batch.h"
#include "identify/findings.h"
#include "identify/method.h"
#include "identify/rank/ranker.h"
#include "identify/reduction.h"
#include "identify/select/selector.h"
#include "identify/statistics.h"

namespace prefilter {

struct Summary {
  SpectrumCounts spectra;
  std::size_t spectra_with_hits = 0;
  std::uint64_t hits = 0;
  std::size_t target_proteins = 0;
  std::size_t decoy_proteins = 0;
  bool decoys_generated = false;
  SelectionReport selection;
  /// Only if they were asked for.
  std::optional<Findings> findings;
};

/// The stage that gathers what holds for a whole run.
class Summarizer {
 public:
  /// What is wanted beyond the counts.
  struct Extras {
    bool findings = false;
    /// Is given every candidate, if there is one.
    DatabaseReducer* reducer = nullptr;
  };

  Summarizer(const SearchSpace& space, const SearchMethod& method, Extras extras);

  /// Throws InvalidOption once there are more hits than the settings allow.
  void addCandidates(const Candidates& candidates);
  void addResults(const Results& results);
  void addSelection(const SelectionReport& report) { summary_.selection = report; }

  [[nodiscard]] Summary summary() const;

 private:
  const Settings& settings_;
  Extras extras_;
  Summary summary_;
  RunStatistics statistics_;
};

}  // namespace prefilter
