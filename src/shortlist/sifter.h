#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "candidates/peptide_walker.h"
#include "core/big_vector.h"
#include "options/search_options.h"
#include "shortlist/leaders.h"
#include "shortlist/sum_bound.h"
#include "shortlist/window_directory.h"

namespace prefilter {

/// One spectrum, as all threads see it.
struct Contest {
  const RowRule* rule = nullptr;
  Query query;
  /// The same for a SumBound.
  std::vector<Term> slots;
  /// The bins of its terms, modulo this size. Most ions are spared a search among them.
  std::bitset<1U << 14> has_term;
  Leaders leaders;
};

/// One thread's share of making a shortlist. Changing the query is slow, so it queues forms for
/// each spectrum, and scores a queue when that is full.
class Sifter {
 public:
  Sifter(const SearchSpace& space, const SearchOptions& options, const WindowDirectory& directory,
         std::span<Contest> contests, LeaderRoom& room);

  /// The memory of one spectrum's queue.
  static std::size_t queueBytes(std::size_t spectra, const SearchOptions& options);

  void walk(std::size_t first_protein, std::size_t end_protein);
  /// Scores what is left in the queues.
  void finish();

 private:
  /// In a queue, each is followed by its symbols.
  struct Header {
    Mass mass;
    Place place : 48;
    std::uint64_t symbol_count : 16;
  };

  void enqueue(std::size_t spectrum, Mass mass, Place place, std::span<const Symbol> symbols);
  void scoreQueue(std::size_t spectrum);
  void score(Contest& contest, Header form, std::span<const Symbol> symbols) const;

  const WindowDirectory& directory_;
  std::span<Contest> contests_;
  LeaderRoom& room_;
  std::size_t depth_;
  /// Below this mass, no two ions of one series share a bin.
  Mass resolved_mass_;
  PeptideWalker walker_;
  SumBound bound_;
  std::size_t queue_bytes_;
  BigVector<std::uint8_t> queues_;
  std::vector<std::uint32_t> queued_bytes_;
};

}  // namespace prefilter
