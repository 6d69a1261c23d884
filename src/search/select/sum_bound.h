#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/shared/row_rule.h"
#include "prefilter/search.h"

namespace prefilter {

/// Gives at least the weight that an occurrence's ions collect from a query, for a tenth of the
/// work of binning them. It holds scratch memory, so each thread needs its own.
///
/// The upper bits of a double are a logarithm of sorts, and linear between two powers of two. So a
/// shift turns an m/z into a cell that is a little narrower than a bin. Cells share the slots of a
/// table that stays in the cache, and a slot has the largest weight of any bin that touches it.
class SumBound {
 public:
  explicit SumBound(Tolerance tolerance);

  /// A query's terms as weights of slots. They fit a byte, in steps of `unit`.
  struct Slots {
    std::vector<Term> weights;
    std::uint32_t unit = 1;
  };

  [[nodiscard]] Slots slotsOf(std::span<const Term> terms, const Binning& binning) const;

  /// Both must last until the next call.
  void setQuery(const Slots& slots, const RowRule& rule);

  /// For the occurrence, and if `kImages` is 2, for the one with its residues reversed.
  template <std::size_t kImages>
  [[nodiscard]] std::array<std::uint32_t, kImages> of(std::span<const Symbol> symbols) const;

 private:
  using Doubles [[gnu::vector_size(16)]] = double;
  using Words [[gnu::vector_size(16)]] = std::uint64_t;

  /// A series from the N-terminus beside one from the C-terminus. A missing one has a mask of 0,
  /// and can only add to the bound.
  struct LadderPair {
    Doubles starts{};
    Words slot_masks{};
  };

  static constexpr std::uint64_t kSlots = 1U << 17;

  [[nodiscard]] std::uint64_t cellOf(double raised_mz) const {
    return std::bit_cast<std::uint64_t>(raised_mz) >> shift_;
  }

  /// What every m/z is raised by: nothing for ppm, and for daltons so much that cells are equal.
  double pedestal_;
  int shift_;
  const RowRule* rule_ = nullptr;
  std::array<double, std::tuple_size_v<SymbolMasses>> daltons_{};
  std::vector<LadderPair> ladder_pairs_;
  std::span<const Term> slots_;
  std::uint32_t unit_ = 1;
  std::vector<std::uint8_t> weights_ = std::vector<std::uint8_t>(kSlots);
};

}  // namespace prefilter
