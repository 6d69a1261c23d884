#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "candidates/census.h"
#include "candidates/fragment_table.h"
#include "candidates/peptide_table.h"
#include "candidates/search_space.h"
#include "memory/host_budget.h"
#include "options/search_options.h"
#include "pipeline/stage_clock.h"
#include "search/batch_loop.h"

namespace prefilter {

/// Reads the database and provides its decoys.
SearchSpace loadSearchSpace(const std::string& database_path, const SearchOptions& options,
                            const HostBudget& budget, const Warn& warn);

/// One piece of the peptides with their fragment matrix, laid out by an engine.
class CandidateIndex {
 public:
  CandidateIndex(const SearchSpace& space, const Census& census, Piece piece,
                 const SearchOptions& options, StageClock& clock);

  [[nodiscard]] const PeptideTable& peptides() const { return peptides_; }
  [[nodiscard]] std::size_t ionCount(RowRange rows) const { return packed_.ionCount(rows); }

  /// The `depth` best rows for `count` spectra. `spectrum` is called once for each, from several
  /// threads.
  std::vector<HitList> search(std::size_t count, std::size_t depth,
                              const std::function<const Spectrum&(std::size_t)>& spectrum);

 private:
  Scoring scoring_;
  PrecursorWindows windows_;
  PeptideTable peptides_;
  PackedPeptides packed_;
  /// Set if the engine makes the rows itself. If not, the other two are.
  std::unique_ptr<BatchLoop> packed_search_;
  FragmentTable fragments_;
  std::optional<Searcher> searcher_;
};

}  // namespace prefilter
