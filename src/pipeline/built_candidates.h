#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "candidates/census.h"
#include "candidates/peptide_table.h"

namespace prefilter {

/// Counts the distinct peptides that went to the engine: a piece's once, and those of each
/// shortlist.
class BuiltCandidates {
 public:
  void addPiece(Piece piece, const PeptideTable& table) {
    std::size_t begin = 0;
    for (std::size_t bucket = piece.begin; bucket < piece.end; ++bucket) {
      const auto end = static_cast<std::size_t>(
          std::ranges::upper_bound(table.masses, bucket, {}, bucketOf) - table.masses.begin());
      if (!was_built_[bucket]) addRows(table, begin, end);
      was_built_[bucket] = true;
      begin = end;
    }
  }

  void addShortlist(const PeptideTable& table) {
    addRows(table, 0, table.size());
    has_shortlists_ = true;
  }

  [[nodiscard]] FormCount peptides() const { return peptides_; }
  [[nodiscard]] bool hasShortlists() const { return has_shortlists_; }
  /// The places of these peptides, each of which is a form of the census.
  [[nodiscard]] std::uint64_t places() const { return places_; }

 private:
  void addRows(const PeptideTable& table, std::size_t begin, std::size_t end) {
    peptides_ += {end - begin, table.symbol_offsets[end] - table.symbol_offsets[begin]};
    places_ += table.place_offsets[end] - table.place_offsets[begin];
  }

  std::vector<bool> was_built_ = std::vector<bool>(kBuckets);
  FormCount peptides_;
  std::uint64_t places_ = 0;
  bool has_shortlists_ = false;
};

}  // namespace prefilter
