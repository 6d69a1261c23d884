#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/shared/anchor_peptides.h"
#include "search/anchors/anchor_engine.h"
#include "search/anchors/stretch_locator.h"
#include "search/select/candidates.h"

namespace prefilter {

/// One spectrum's hits, with the other places of the proteins that yield them. Those have other
/// anchors, which need not have been among the best.
class LocatedHits {
 public:
  /// Here, in a vector that has grown, and in the tables of two batches or rounds.
  static constexpr std::uint64_t kBytesPerCopy = 32;

  LocatedHits() = default;
  explicit LocatedHits(FoundPeptides found) : found_(std::move(found)) {}

  /// Adds those in the locator's part, and returns how many they are.
  std::size_t addCopies(const AnchorSpace& space, const StretchLocator& locator);

  /// Empties them. Each spectrum has rows of its own, in the order of any table, and its hits in
  /// the engine's order.
  friend Candidates candidatesOf(std::span<LocatedHits> spectra, const AnchorSpace& space,
                                 unsigned threads);

 private:
  struct Copy {
    Position position : 48;
    std::uint64_t hit : 16;
  };
  struct Scratch;

  [[nodiscard]] Extent extent() const;
  HitList store(const AnchorSpace& space, Extent next, PeptideTable& table, Scratch& scratch);

  FoundPeptides found_;
  std::vector<Copy> copies_;
};

Candidates candidatesOf(std::span<LocatedHits> spectra, const AnchorSpace& space, unsigned threads);

}  // namespace prefilter
