#pragma once

#include <bitset>
#include <cstddef>
#include <span>
#include <vector>

#include "engine/peptide_matrix.h"
#include "peptides/digestion.h"
#include "search/select/peptide_queues.h"
#include "search/select/sum_bound.h"
#include "search/select/top_occurrences.h"
#include "search/select/window_directory.h"
#include "search/settings.h"

namespace prefilter {

/// One spectrum of a shortlist, as all threads see it.
struct ShortlistSpectrum {
  const RowRule* rule = nullptr;
  Query query;
  SumBound::Slots slots;
  /// The bins of its terms, modulo this size. Most ions are spared a search among them.
  std::bitset<1U << 14> has_term;
  TopOccurrences best;
};

/// One thread's work on a shortlist: it digests proteins, and scores their peptides. Changing the
/// query is slow, so it queues peptides for each spectrum, and scores a queue when that is full.
class ShortlistScanner {
 public:
  struct Effort {
    /// Of a spectrum and an occurrence.
    std::uint64_t pairs = 0;
    /// The occurrences that were kept beside another of the same peptide, or of its equal.
    std::uint64_t repeats = 0;
  };

  ShortlistScanner(const SearchSpace& space, const Settings& settings,
                   const WindowDirectory& directory, std::span<ShortlistSpectrum> spectra,
                   OccurrenceQuota& quota);

  /// Takes a part of the proteinsToWalk().
  Effort walk(std::size_t first_protein, std::size_t end_protein);
  /// Scores what is left in the queues.
  void finish();

 private:
  /// Not inlined, so that the walk keeps its registers.
  [[gnu::noinline]] void scoreQueue(std::size_t index);
  void offer(ShortlistSpectrum& spectrum, Position position, std::span<const Symbol> symbols);

  const Alphabet& alphabet_;
  const WindowDirectory& directory_;
  std::span<ShortlistSpectrum> spectra_;
  OccurrenceQuota& quota_;
  std::size_t depth_;
  bool has_mirror_images_;
  /// From a target protein to its mirror image.
  Position mirror_distance_;
  /// Whether the ions of one series never share a bin.
  bool resolves_residues_;
  Digester digester_;
  SumBound bound_;
  PeptideQueues queues_;
  Effort effort_;
  RowWriter row_writer_;
  std::vector<std::uint32_t> row_;
  std::vector<Symbol> mirror_image_;
};

}  // namespace prefilter
