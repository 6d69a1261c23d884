#include "search/select/sum_bound.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/arithmetic.h"

namespace prefilter {
namespace {

constexpr double kLinearPedestal = 1 << 17;
constexpr double kMostBinsPerCell = 0.8;
constexpr std::uint32_t kLargestSlotWeight = 255;

int shiftFor(Tolerance tolerance) {
  const double relative_bin =
      tolerance.daltonsAt(kLinearPedestal) / kLinearPedestal / Binning::kToleranceBins;
  return std::numeric_limits<double>::digits - 1 + std::ilogb(kMostBinsPerCell * relative_bin);
}

}  // namespace

SumBound::SumBound(Tolerance tolerance)
    : pedestal_(tolerance.in_ppm ? 0 : kLinearPedestal), shift_(shiftFor(tolerance)) {}

SumBound::Slots SumBound::slotsOf(std::span<const Term> terms, const Binning& binning) const {
  std::uint32_t unit = 1;
  for (const Term& term : terms) {
    unit = std::max(unit, divideRoundingUp<std::uint32_t>(term.weight, kLargestSlotWeight));
  }
  std::vector<Term> slots;
  for (const Term& term : terms) {
    const auto weight =
        static_cast<std::uint16_t>(divideRoundingUp<std::uint32_t>(term.weight, unit));
    const std::uint64_t last = cellOf(pedestal_ + binning.highEdge(term.bin));
    for (std::uint64_t cell = cellOf(pedestal_ + binning.lowEdge(term.bin)); cell <= last; ++cell) {
      slots.push_back({static_cast<std::uint32_t>(cell % kSlots), weight});
    }
  }
  std::ranges::sort(
      slots, [](Term a, Term b) { return a.bin != b.bin ? a.bin < b.bin : a.weight > b.weight; });
  return {{slots.begin(), std::ranges::unique(slots, {}, &Term::bin).begin()}, unit};
}

void SumBound::setQuery(const Slots& slots, const RowRule& rule) {
  std::uint8_t* const weights = weights_.data();
  for (const Term slot : slots_) weights[slot.bin] = 0;
  for (const Term slot : slots.weights) weights[slot.bin] = static_cast<std::uint8_t>(slot.weight);
  slots_ = slots.weights;
  unit_ = slots.unit;

  if (std::exchange(rule_, &rule) == &rule) return;
  std::ranges::transform(rule.masses, daltons_.begin(), toDaltons);
  ladder_pairs_.clear();
  std::array<std::size_t, 2> filled{};
  for (const IonSeries series : std::span(rule.series).first(rule.series_count)) {
    const std::size_t lane = series.holds_n_terminus ? 0 : 1;
    if (filled[lane] == ladder_pairs_.size()) ladder_pairs_.emplace_back();
    LadderPair& pair = ladder_pairs_[filled[lane]++];
    pair.starts[lane] = pedestal_ + toDaltons(series.offset) + kProtonDaltons;
    pair.slot_masks[lane] = kSlots - 1;
  }
}

template <std::size_t kImages>
std::array<std::uint32_t, kImages> SumBound::of(std::span<const Symbol> symbols) const {
  const auto weightAt = [weights = weights_.data(), shift = shift_](Doubles mz, Words slot_masks) {
    // As cellOf(mz) % kSlots.
    const Words slots = std::bit_cast<Words>(mz) >> shift & slot_masks;
    return std::uint32_t{weights[slots[0]]} + weights[slots[1]];
  };
  std::array<std::uint32_t, kImages> sums{};
  for (const auto& [starts, slot_masks] : ladder_pairs_) {
    Doubles mz = starts + Doubles{daltons_[symbols.front()], daltons_[symbols.back()]};
    // The mirror image takes the same residues from the other terminus.
    Doubles mirrored_mz{mz[1], mz[0]};
    const Words mirrored_masks{slot_masks[1], slot_masks[0]};
    for (std::size_t front = 1, back = symbols.size() - 2; back > 1; ++front, --back) {
      const Doubles residues{daltons_[symbols[front]], daltons_[symbols[back]]};
      sums[0] += weightAt(mz += residues, slot_masks);
      if constexpr (kImages == 2) sums[1] += weightAt(mirrored_mz += residues, mirrored_masks);
    }
  }
  for (std::uint32_t& sum : sums) sum *= unit_;
  return sums;
}

template std::array<std::uint32_t, 1> SumBound::of<1>(std::span<const Symbol>) const;
template std::array<std::uint32_t, 2> SumBound::of<2>(std::span<const Symbol>) const;

}  // namespace prefilter
