#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/big_vector.h"
#include "engine/string_sorter.h"
#include "peptides/mass_histogram.h"
#include "peptides/search_space.h"

namespace prefilter {

/// A peptide, with its modifications, at one position in the database.
struct Occurrence {
  Mass mass;
  const Symbol* symbols;
  Position position : 48;
  std::uint64_t symbol_count : 16;
};

inline Occurrence makeOccurrence(Mass mass, std::span<const Symbol> symbols, Position position) {
  return {mass, symbols.data(), position & ((Position{1} << 48) - 1), symbols.size() & 0xFFFFU};
}

/// The occurrences of a partition, with equal ones not yet merged, in buckets of ascending mass.
struct OccurrenceList {
  BigVector<Occurrence> occurrences;
  /// Bucket i is `occurrences[bucket_starts[i]]` up to `occurrences[bucket_starts[i + 1]]`, ordered
  /// by position.
  std::vector<std::size_t> bucket_starts;
  /// What the occurrences point into. A bucket's symbols lie together, so it is sorted within the
  /// cache.
  BigVector<Symbol> symbols;

  [[nodiscard]] std::size_t bucketCount() const { return bucket_starts.size() - 1; }
  [[nodiscard]] std::span<Occurrence> bucket(std::size_t index) {
    return {occurrences.data() + bucket_starts[index],
            occurrences.data() + bucket_starts[index + 1]};
  }
};

OccurrenceList listOccurrences(const SearchSpace& space, const MassHistogram& histogram,
                               Partition partition, unsigned threads);

/// The order of the rows: by mass, and then by symbols.
std::strong_ordering comparePeptides(const Occurrence& a, const Occurrence& b);

/// Sorts each bucket into that order, and equal peptides by position. `sorter`, if there is one,
/// does the work for all buckets that it has room for.
void sortOccurrences(OccurrenceList& list, unsigned threads, StringSorter* sorter);

}  // namespace prefilter
