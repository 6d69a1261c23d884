#include "shortlist/sum_bound.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace prefilter {
namespace {

constexpr double kLinearPedestal = 1 << 17;
constexpr double kMostBinsPerCell = 0.8;

int shiftFor(Tolerance tolerance) {
  const double relative_bin =
      tolerance.daltonsAt(kLinearPedestal) / kLinearPedestal / Binning::kReach;
  return std::numeric_limits<double>::digits - 1 + std::ilogb(kMostBinsPerCell * relative_bin);
}

}  // namespace

SumBound::SumBound(const SymbolMasses& masses, Tolerance tolerance)
    : pedestal_(tolerance.in_ppm ? 0 : kLinearPedestal), shift_(shiftFor(tolerance)) {
  std::ranges::transform(masses, daltons_.begin(), toDaltons);
}

std::vector<Term> SumBound::slotsOf(std::span<const Term> terms, const Binning& binning) const {
  std::vector<Term> slots;
  for (const Term& term : terms) {
    const std::uint64_t last = cellOf(pedestal_ + binning.highEdge(term.bin));
    for (std::uint64_t cell = cellOf(pedestal_ + binning.lowEdge(term.bin)); cell <= last; ++cell) {
      slots.push_back({static_cast<std::uint32_t>(cell % kSlots), term.weight});
    }
  }
  std::ranges::sort(
      slots, [](Term a, Term b) { return a.bin != b.bin ? a.bin < b.bin : a.weight > b.weight; });
  return {slots.begin(), std::ranges::unique(slots, {}, &Term::bin).begin()};
}

void SumBound::setQuery(std::span<const Term> slots, const RowRule& rule) {
  std::uint8_t* const weights = weights_.data();
  for (const Term slot : slots_) weights[slot.bin] = 0;
  for (const Term slot : slots) weights[slot.bin] = static_cast<std::uint8_t>(slot.weight);
  slots_ = slots;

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

std::uint32_t SumBound::operator()(std::span<const Symbol> symbols) const {
  const std::uint8_t* const weights = weights_.data();
  std::uint32_t sum = 0;
  for (const auto& [starts, slot_masks] : ladder_pairs_) {
    Doubles mz = starts + Doubles{daltons_[symbols.front()], daltons_[symbols.back()]};
    for (std::size_t front = 1, back = symbols.size() - 2; back > 1; ++front, --back) {
      mz += Doubles{daltons_[symbols[front]], daltons_[symbols[back]]};
      // As cellOf(mz) % kSlots.
      const Words slots = std::bit_cast<Words>(mz) >> shift_ & slot_masks;
      sum += weights[slots[0]] + weights[slots[1]];
    }
  }
  return sum;
}

}  // namespace prefilter
