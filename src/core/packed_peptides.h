#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "common/binning.h"
#include "common/ion_ladder.h"
#include "core/matrix_shape.h"
#include "prefilter/search.h"

namespace prefilter {

/// Above every bin. It fills the places in a row that ions with a shared bin leave over.
inline constexpr std::uint32_t kNoBin = std::numeric_limits<std::uint32_t>::max();

/// How a string of symbols becomes a row. Plain data, so that it can be copied to a GPU.
struct RowRule {
  static constexpr std::uint32_t kMostSeries = 6;

  Binning binning;
  SymbolMasses masses{};
  std::array<IonSeries, kMostSeries> series{};
  std::uint32_t series_count = 0;

  /// The ions of `peptides` strings that have `symbols` symbols in all.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint64_t ionCount(std::uint64_t symbols,
                                                             std::uint64_t peptides) const {
    return (symbols - 3 * peptides) * series_count;
  }

  /// Calls `visit(bin)` for each distinct bin of the peptide's ions, ascending. `kSeries` is at
  /// least `series_count`; fewer are faster.
  template <std::uint32_t kSeries = kMostSeries, typename Visit>
  PREFILTER_HOST_DEVICE void forEachBin(std::span<const Symbol> symbols, Visit visit) const {
    // Indexed only by constants, once unrolled, so that a GPU keeps them in registers.
    std::array<Head, kSeries> heads;
    for (std::uint32_t i = 0; i < kSeries; ++i) {
      if (i < series_count) heads[i].ladder = IonLadder(symbols, series[i], masses);
      heads[i].bin = nextBin(heads[i].ladder);
    }
    std::uint32_t previous = kNoBin;
    for (auto left = static_cast<std::uint32_t>(ionCount(symbols.size(), 1)); left > 0; --left) {
      for (std::uint32_t i = 1; i < kSeries; ++i) {
        if (heads[i].bin < heads[0].bin) std::swap(heads[i], heads[0]);
      }
      const std::uint32_t bin = std::exchange(heads[0].bin, nextBin(heads[0].ladder));
      if (bin != std::exchange(previous, bin)) visit(bin);
    }
  }

 private:
  /// A series, and the bin of the ion that it has come to.
  struct Head {
    IonLadder ladder;
    std::uint32_t bin = kNoBin;
  };

  PREFILTER_HOST_DEVICE std::uint32_t nextBin(IonLadder& ladder) const {
    if (ladder.atEnd()) return kNoBin;
    return binning(ladder.nextMz(masses));
  }
};

/// A fragment matrix that is not written out: a view of the peptides, at about a byte for each
/// residue, and the rule for their rows, which take eight.
struct PackedPeptides {
  MatrixShape shape;
  std::span<const std::uint64_t> symbol_offsets;
  std::span<const Symbol> symbols;
  RowRule rule;

  /// The symbols of consecutive rows, back to back.
  [[nodiscard]] std::span<const Symbol> symbolsOf(RowRange rows) const {
    const std::uint64_t first = symbol_offsets[rows.begin];
    return symbols.subspan(first, symbol_offsets[rows.end] - first);
  }

  /// At least the bins of the rows.
  [[nodiscard]] std::size_t ionCount(RowRange rows) const {
    return rule.ionCount(symbolsOf(rows).size(), rows.end - rows.begin);
  }
};

}  // namespace prefilter
