#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "candidates/peptide_walker.h"
#include "options/search_options.h"
#include "shortlist/contest.h"
#include "shortlist/form_queues.h"
#include "shortlist/form_scorer.h"
#include "shortlist/sum_bound.h"
#include "shortlist/window_directory.h"

namespace prefilter {

/// One thread's share of making a shortlist. Changing the query is slow, so it queues forms for
/// each spectrum, and scores a queue when that is full.
class Sifter {
 public:
  Sifter(const SearchSpace& space, const SearchOptions& options, const WindowDirectory& directory,
         std::span<Contest> contests, LeaderRoom& room);

  /// Takes a part of the proteinsToWalk().
  void walk(std::size_t first_protein, std::size_t end_protein);
  /// Scores what is left in the queues.
  void finish();

 private:
  /// Not inlined, so that the walk keeps its registers.
  [[gnu::noinline]] void scoreQueue(std::size_t spectrum);
  void offer(Contest& contest, Place place, std::span<const Symbol> symbols);

  const Alphabet& alphabet_;
  const WindowDirectory& directory_;
  std::span<Contest> contests_;
  LeaderRoom& room_;
  std::size_t depth_;
  bool has_mirror_images_;
  /// From a target protein to its mirror image.
  Place mirror_distance_;
  /// Whether the ions of one series never share a bin.
  bool resolves_residues_;
  PeptideWalker walker_;
  SumBound bound_;
  FormQueues queues_;
  FormScorer scorer_;
  std::vector<Symbol> mirror_image_;
};

}  // namespace prefilter
