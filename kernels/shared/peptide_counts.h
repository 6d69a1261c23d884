// How peptides are counted, on the host and on the GPU.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "base/mass.h"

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
  [[nodiscard]] constexpr MassRange masses() const {
    const auto edge = [](std::size_t bucket) {
      return static_cast<Mass>(bucket) << kBucketMassBits;
    };
    return {begin == 0 ? std::numeric_limits<Mass>::min() : edge(begin),
            end == kBuckets ? std::numeric_limits<Mass>::max() : edge(end) - 1};
  }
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
  friend bool operator==(const PeptideCount&, const PeptideCount&) = default;
};

/// What digestion had to leave out, counted once for each position in the database.
struct DigestionLosses {
  /// Peptides with a residue such as X, B or Z.
  std::uint64_t unknown_mass = 0;
  /// Peptides that can be modified in more ways than the limit.
  std::uint64_t capped = 0;

  friend bool operator==(const DigestionLosses&, const DigestionLosses&) = default;
};

/// What some peptides need of a table, or where in the table they begin.
struct Extent {
  std::size_t rows = 0;
  std::size_t symbols = 0;
  std::size_t positions = 0;

  Extent operator+(const Extent& other) const {
    return {rows + other.rows, symbols + other.symbols, positions + other.positions};
  }
  Extent operator-(const Extent& other) const {
    return {rows - other.rows, symbols - other.symbols, positions - other.positions};
  }
};

}  // namespace prefilter
