#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "candidates/form_list.h"
#include "pipeline/candidate_index.h"

namespace prefilter {

/// One piece of the peptides in memory, indexed for one choice of ion types at a time.
class LoadedPiece {
 public:
  LoadedPiece(FormList forms, const SearchSpace& space, const SearchOptions& options,
              StageClock& clock);

  [[nodiscard]] const PeptideTable& peptides() const { return peptides_; }

  /// Makes the index, unless that for these ion types is the one in memory.
  CandidateIndex& indexFor(std::span<const IonType> ion_types);

  /// Each spectrum's hits, to the options' depth. `report` is told, from any thread, the share of
  /// the work that is done.
  std::vector<HitList> search(std::span<const Spectrum* const> spectra,
                              const std::function<void(double)>& report);

 private:
  /// The numbers of the spectra that these peptides can compete for, by mass. A batch of them then
  /// meets in a few parts of the matrix, with enough work in each to fill a GPU.
  [[nodiscard]] std::vector<std::size_t> spectraInReach(
      std::span<const Spectrum* const> spectra) const;

  const SearchSpace& space_;
  const SearchOptions& options_;
  StageClock& clock_;
  PeptideTable peptides_;
  std::optional<CandidateIndex> index_;
};

}  // namespace prefilter
