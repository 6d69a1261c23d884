#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "engine/engine_table.h"
#include "identify/method.h"
#include "identify/stage_clock.h"
#include "peptides/occurrences.h"
#include "peptides/peptide_table.h"

namespace prefilter {

/// Is told, from any thread, the fraction of some work that is done.
using ReportProgress = std::function<void(double)>;

/// The GPU's sorter for the peptides, or null where the CPU is to sort them.
std::unique_ptr<StringSorter> makePeptideSorter(PeptideSort sort, const ChosenEngine& engine);

/// Some peptides in memory, with an index of their fragments for each choice of ion types.
class PeptideIndex {
 public:
  /// It keeps up to `most_indexes` at a time, and they share the GPU's budget.
  PeptideIndex(OccurrenceList occurrences, const SearchSpace& space, const SearchMethod& method,
               const ChosenEngine& engine, StageClock& clock, std::size_t most_indexes = 1);

  [[nodiscard]] const std::shared_ptr<const PeptideTable>& peptides() const { return peptides_; }

  /// Makes the index, unless it is in memory.
  Searcher& searcherFor(std::span<const IonType> ion_types);
  /// `query` arrives empty.
  void makeQuery(const PreparedSpectrum& spectrum, Query& query) const;

  /// Each spectrum's hits, to the settings' depth.
  std::vector<HitList> search(std::span<const PreparedSpectrum> spectra,
                              const ReportProgress& report);

 private:
  /// The numbers of the spectra that these peptides can compete for, by mass. Neighbours then meet
  /// in a few parts of the matrix, with enough work in each to fill a GPU.
  [[nodiscard]] std::vector<std::size_t> coveredSpectra(
      std::span<const PreparedSpectrum> spectra) const;

  const SearchSpace& space_;
  const SearchMethod& method_;
  StageClock& clock_;
  SearcherOptions searcher_options_;
  std::size_t most_indexes_;
  std::shared_ptr<const PeptideTable> peptides_;
  std::map<std::vector<IonType>, Searcher> searchers_;
};

}  // namespace prefilter
