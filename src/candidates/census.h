#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "candidates/search_space.h"

namespace prefilter {

/// Forms are counted, sorted and divided into pieces by buckets of about one dalton. The first and
/// the last bucket also take whatever lies beyond them.
inline constexpr std::size_t kBuckets = 16'384;
inline constexpr int kBucketMassBits = 30;

constexpr std::size_t bucketOf(Mass mass) {
  return static_cast<std::size_t>(std::clamp<Mass>(mass >> kBucketMassBits, 0, kBuckets - 1));
}

/// A piece of the peptides: the buckets from `begin` up to, but without, `end`. Equal peptides
/// have equal masses, so they always meet in one piece.
struct Piece {
  std::size_t begin = 0;
  std::size_t end = kBuckets;

  [[nodiscard]] constexpr bool empty() const { return begin == end; }
  friend bool operator==(const Piece&, const Piece&) = default;
};

/// Forms at every place, with equal ones not yet merged.
struct FormCount {
  std::uint64_t forms = 0;
  std::uint64_t symbols = 0;

  /// Each ion series has one ion for each.
  [[nodiscard]] std::uint64_t bonds() const { return symbols - 3 * forms; }

  FormCount& operator+=(const FormCount& other) {
    forms += other.forms;
    symbols += other.symbols;
    return *this;
  }
};

/// What digestion had to leave out, counted once for each place in the database.
struct DigestionLosses {
  /// Peptides with a residue such as X, B or Z.
  std::uint64_t unknown_mass = 0;
  /// Peptides that have more forms than the limit.
  std::uint64_t capped = 0;
};

/// How many forms a search space has at each mass. Taking it needs no memory for the forms.
struct Census {
  /// A run of proteins that one thread digests.
  struct Share {
    std::size_t first_protein = 0;
    std::size_t end_protein = 0;
    std::vector<FormCount> by_bucket;
    DigestionLosses losses;
  };

  std::vector<Share> shares;
  std::vector<FormCount> by_bucket;
  DigestionLosses losses;

  [[nodiscard]] FormCount count(Piece piece) const;
};

Census takeCensus(const SearchSpace& space, unsigned threads);

}  // namespace prefilter
