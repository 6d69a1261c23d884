#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "candidates/fragment_table.h"
#include "candidates/peptide_table.h"
#include "candidates/search_space.h"
#include "options/search_options.h"
#include "pipeline/stage_clock.h"
#include "search/batch_loop.h"

namespace prefilter {

/// The fragment matrix of some peptides, for one choice of ion types, laid out by an engine.
class CandidateIndex {
 public:
  /// `peptides` and `ion_types` must outlive it.
  CandidateIndex(const SearchSpace& space, const PeptideTable& peptides,
                 std::span<const IonType> ion_types, const SearchOptions& options,
                 StageClock& clock);

  [[nodiscard]] std::span<const IonType> ionTypes() const { return ion_types_; }
  [[nodiscard]] std::size_t ionCount() const {
    return packed_.ionCount({0, packed_.shape.rowCount()});
  }

  /// The `depth` best rows for `count` spectra. `spectrum` is called once for each, from several
  /// threads.
  std::vector<HitList> search(std::size_t count, std::size_t depth,
                              const std::function<const Spectrum&(std::size_t)>& spectrum);

 private:
  Scoring scoring_;
  PrecursorWindows windows_;
  const PeptideTable& peptides_;
  std::span<const IonType> ion_types_;
  PackedPeptides packed_;
  /// Set if the engine makes the rows itself. If not, the other two are.
  std::unique_ptr<BatchLoop> packed_search_;
  FragmentTable fragments_;
  std::optional<Searcher> searcher_;
};

}  // namespace prefilter
