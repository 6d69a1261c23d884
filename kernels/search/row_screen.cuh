#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "kernels/search/fragment_rows.h"
#include "kernels/shared/row_score.h"

namespace prefilter::gpu {

/// At least a row's sum for each query of a RowScreen, and at most its length.
template <std::uint32_t kLanes>
struct RowBound {
  /// Else the row has to be scored.
  bool holds = false;
  std::array<std::uint32_t, kLanes> sums{};
  std::uint32_t length = 0;

  [[nodiscard]] __device__ bool mayBeat(std::uint32_t lane, HitKey threshold,
                                        std::uint32_t cost_per_bin) const {
    return !holds || scoreRow(/*row=*/0, sums[lane], /*scale=*/1, length, cost_per_bin) > threshold;
  }
};

/// Bounds a peptide's key for a quarter of the work: its bins are rough, and its series are not
/// merged. One look-up serves one query or four, which are its lanes. It lives in shared memory.
template <std::uint32_t kSeries, std::uint32_t kLanes>
class RowScreen {
 public:
  /// The whole block calls this, and then add(). It ends with a barrier.
  __device__ void clear(const DevicePeptides& peptides) {
    const RowRule& rule = *peptides.rule;
    const auto unitsOf = [&](double daltons) {
      return __double2int_rn(daltons * peptides.rough.units_per_dalton);
    };
    for (unsigned i = threadIdx.x; i < slot_words_.size(); i += blockDim.x) slot_words_[i] = 0;
    for (unsigned i = threadIdx.x; i < units_.size(); i += blockDim.x) {
      units_[i] = unitsOf(toDaltons(rule.masses[i]));
    }
    if (threadIdx.x < peptides.series_count) {
      const IonSeries series = rule.series[threadIdx.x];
      series_[threadIdx.x] = {unitsOf(toDaltons(series.offset) + kProtonDaltons),
                              series.holds_n_terminus};
    }
    if (threadIdx.x == 0) {
      lightest_residue_ = unitsOf(kLightestResidueDaltons);
      lightest_ion_ = unitsOf(kLightestIonMz);
      has_heavy_terms_ = 0;
    }
    __syncthreads();
  }

  /// The whole block calls this. A barrier must follow.
  __device__ void add(std::uint32_t lane, std::span<const Term> terms) {
    for (std::size_t i = threadIdx.x; i < terms.size(); i += blockDim.x) {
      const auto [bin, weight] = terms[i];
      const bool adjoins_next = i + 1 < terms.size() && terms[i + 1].bin == bin + 1;
      raise(lane, bin, adjoins_next ? std::max(weight, terms[i + 1].weight) : weight);
      if (i == 0 || terms[i - 1].bin + 1 != bin) raise(lane, bin - 1, weight);
    }
  }

  [[nodiscard]] __device__ RowBound<kLanes> boundOf(const DevicePeptides& peptides,
                                                    std::uint32_t row) const {
    const std::span<const Symbol> symbols = peptides.symbolsOf(row);
    const std::int32_t n_terminus = units_[symbols.front()];
    const std::int32_t c_terminus = units_[symbols.back()];
    std::int32_t residues = 0;
    std::int32_t lightest = std::numeric_limits<std::int32_t>::max();
    forEachSymbol(symbols.subspan(1, symbols.size() - 2), [&](Symbol symbol) {
      residues += units_[symbol];
      lightest = std::min(lightest, units_[symbol]);
    });

    bool is_odd = has_heavy_terms_ != 0 || lightest < lightest_residue_;
    std::array<std::int32_t, kSeries> starts{};
    std::array<std::int32_t, kSeries> signs{};
    for (std::uint32_t i = 0; i < kSeries; ++i) {
      if (i >= peptides.series_count) break;
      const auto [offset, holds_n_terminus] = series_[i];
      const std::int32_t start = offset + (holds_n_terminus ? n_terminus : c_terminus);
      is_odd = is_odd || start + lightest < lightest_ion_;
      starts[i] = start + (holds_n_terminus ? 0 : residues);
      signs[i] = holds_n_terminus ? 1 : -1;
    }
    const auto bonds = static_cast<std::uint32_t>(symbols.size() - 3);
    if (is_odd || (kLanes > 1 && bonds * peptides.series_count > kMostIonsOfLanes)) return {};

    std::uint32_t even = 0;
    std::uint32_t odd = 0;
    const auto addIons = [&](auto bin_of) {
      std::int32_t before = 0;
      forEachSymbol(symbols.subspan(1, bonds), [&](Symbol symbol) {
        before += units_[symbol];
        for (std::uint32_t i = 0; i < kSeries; ++i) {
          if (i < peptides.series_count)
            addWeights(bin_of(starts[i] + signs[i] * before), even, odd);
        }
      });
    };
    const RoughBinning& rough = peptides.rough;
    if (rough.bins_per_octave == 0) {
      addIons([](std::uint32_t units) { return units >> RoughBinning::kFractionBits; });
    } else {
      addIons([&](std::int32_t units) {
        constexpr float kScale =
            1 / static_cast<float>(1U << (RoughBinning::kDaltonBits + RoughBinning::kMiddleOctave));
        const float octaves = __log2f(static_cast<float>(units) * kScale);
        return __float2uint_rd(__fmaf_rn(octaves, rough.bins_per_octave, rough.middle_bin));
      });
    }
    // The ions of one series are a residue apart, so the row has at least a bin for each bond.
    if constexpr (kLanes == 1) {
      return {true, {even}, bonds};
    } else {
      return {true, {even & 0xFFFF, odd & 0xFFFF, even >> 16, odd >> 16}, bonds};
    }
  }

 private:
  static_assert(kLanes == 1 || kLanes == 4);
  static constexpr int kSlotBits = 15;
  static constexpr std::uint32_t kHeaviestWeight = 255;
  static constexpr std::uint32_t kMostIonsOfLanes = 0xFFFF / kHeaviestWeight;
  /// Peptides with a lighter one get their exact score in any case.
  static constexpr double kLightestResidueDaltons = 50;
  static constexpr double kLightestIonMz = 50;

  struct Series {
    std::int32_t offset;
    bool holds_n_terminus;
  };

  /// Bins share slots. Ions crowd into bands, which a plain remainder could lay on each other.
  __device__ static std::uint32_t slotOf(std::uint32_t bin) {
    constexpr std::uint32_t kGoldenRatio = 0x9E37'79B1;
    return bin * kGoldenRatio >> (32 - kSlotBits);
  }

  /// The bits of several weights together are at least the largest.
  __device__ void raise(std::uint32_t lane, std::uint32_t bin, std::uint32_t weight) {
    if (weight > kHeaviestWeight) atomicOr(&has_heavy_terms_, 1);
    const std::uint32_t byte = slotOf(bin) * kLanes + lane;
    atomicOr(&slot_words_[byte / 4], weight << byte % 4 * 8);
  }

  /// Of four lanes, the even ones lie in the halves of one sum, and the odd ones in another.
  __device__ void addWeights(std::uint32_t bin, std::uint32_t& even, std::uint32_t& odd) const {
    if constexpr (kLanes == 1) {
      even += reinterpret_cast<const std::uint8_t*>(slot_words_.data())[slotOf(bin)];
    } else {
      const std::uint32_t weights = slot_words_[slotOf(bin)];
      even += weights & 0x00FF'00FF;
      odd += __byte_perm(weights, 0, 0x4341);
    }
  }

  /// Loads whole words: the rows of a warp span so many cache lines that bytes would take as long.
  template <typename Visit>
  __device__ static void forEachSymbol(std::span<const Symbol> symbols, Visit visit) {
    const auto skipped =
        static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(symbols.data()) % 4);
    const auto* word = reinterpret_cast<const std::uint32_t*>(symbols.data() - skipped);
    std::uint32_t low = __ldg(word);
    for (auto left = static_cast<int>(symbols.size()); left > 0; left -= 4) {
      const std::uint32_t high = __ldg(++word);
      const std::uint32_t four = __funnelshift_r(std::exchange(low, high), high, 8 * skipped);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (i < left) visit(static_cast<Symbol>(four >> 8 * i));
      }
    }
  }

  /// A byte for each slot and lane: at least the weights of its bins, and of the bins above those.
  std::array<std::uint32_t, (kLanes << kSlotBits) / 4> slot_words_;
  /// The symbols' masses, as RoughBinning takes them.
  std::array<std::int32_t, std::tuple_size_v<SymbolMasses>> units_;
  std::array<Series, kSeries> series_;
  std::int32_t lightest_residue_;
  std::int32_t lightest_ion_;
  std::uint32_t has_heavy_terms_;
};

}  // namespace prefilter::gpu
