#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "peptides/search_space.h"

namespace prefilter {

/// Peptides are counted, sorted and divided into partitions by buckets of about one dalton. The
/// first and the last bucket also take whatever lies beyond them.
inline constexpr std::size_t kBuckets = 16'384;
inline constexpr int kBucketMassBits = 30;

constexpr std::size_t bucketOf(Mass mass) {
  return static_cast<std::size_t>(std::clamp<Mass>(mass >> kBucketMassBits, 0, kBuckets - 1));
}

/// A part of the peptides: the buckets from `begin` up to, but without, `end`. Equal peptides
/// have equal masses, so they always meet in one partition.
struct Partition {
  std::size_t begin = 0;
  std::size_t end = kBuckets;

  [[nodiscard]] constexpr bool empty() const { return begin == end; }
  friend bool operator==(const Partition&, const Partition&) = default;
};

/// Occurrences, or distinct peptides, and their symbols.
struct PeptideCount {
  std::uint64_t peptides = 0;
  std::uint64_t symbols = 0;

  /// Each ion series has one ion for each.
  [[nodiscard]] std::uint64_t bonds() const { return symbols - 3 * peptides; }

  PeptideCount& operator+=(const PeptideCount& other) {
    peptides += other.peptides;
    symbols += other.symbols;
    return *this;
  }
};

/// What digestion had to leave out, counted once for each position in the database.
struct DigestionLosses {
  /// Peptides with a residue such as X, B or Z.
  std::uint64_t unknown_mass = 0;
  /// Peptides that can be modified in more ways than the limit.
  std::uint64_t capped = 0;
};

/// How many occurrences of peptides a search space has at each mass. Counting stores none of them.
struct MassHistogram {
  /// A run of proteins that one thread digests.
  struct ProteinBlock {
    std::size_t first_protein = 0;
    std::size_t end_protein = 0;
    std::vector<PeptideCount> by_bucket;
    DigestionLosses losses;
  };

  std::vector<ProteinBlock> blocks;
  std::vector<PeptideCount> by_bucket;
  DigestionLosses losses;

  [[nodiscard]] PeptideCount count(Partition partition) const;
};

MassHistogram countPeptides(const SearchSpace& space, unsigned threads);

}  // namespace prefilter
