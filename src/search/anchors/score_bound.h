#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "kernels/shared/row_rule.h"
#include "prefilter/search.h"

namespace prefilter {

/// Gives at least a peptide's score for one query, in a third of the time: it looks the ions up by
/// their masses, and not by their bins. Each thread needs its own.
class ScoreBound {
 public:
  /// Weights must fit a byte. `rule` must last until the next call.
  void set(const RowRule& rule, const Query& query) {
    rule_ = &rule;
    cost_per_bin_ = static_cast<std::int32_t>(query.cost_per_bin);
    const double mz = mzOfIon(kHeaviestIon);
    const std::uint32_t last_bin = rule.binning(mz);
    has_narrow_bins_ =
        last_bin < kMaxBins && rule.binning(mz - toDaltons(kLightestResidue)) + 2 <= last_bin;
    weights_.assign(kCells, 0);
    for (const Term term : query.terms) {
      if (!has_narrow_bins_ || term.bin > last_bin) break;
      const Mass low = toMass(rule.binning.lowEdge(term.bin) - kProtonDaltons);
      const Mass high = toMass(rule.binning.highEdge(term.bin) - kProtonDaltons);
      for (Mass mass = low; mass >> kCellBits <= high >> kCellBits; mass += Mass{1} << kCellBits) {
        std::uint8_t& weight = weights_[cellOf(mass)];
        weight = std::max(weight, static_cast<std::uint8_t>(term.weight));
      }
    }
  }

  [[nodiscard]] std::int32_t of(std::span<const Symbol> symbols) const {
    const SymbolMasses& masses = rule_->masses;
    const std::span residues = symbols.subspan(1, symbols.size() - 2);
    Mass total = 0;
    Mass lightest = kHeaviestIon;
    for (const Symbol symbol : residues) {
      total += masses[symbol];
      lightest = std::min(lightest, masses[symbol]);
    }
    bool is_usual = has_narrow_bins_ && lightest >= kLightestResidue;
    std::int32_t sum = 0;
    for (const IonSeries series : std::span(rule_->series).first(rule_->series_count)) {
      Mass ion = series.offset + masses[series.holds_n_terminus ? symbols.front() : symbols.back()];
      is_usual = is_usual && ion + lightest >= kLightestIon && ion + total <= kHeaviestIon;
      const Symbol* residue = series.holds_n_terminus ? &residues.front() : &residues.back();
      for (std::size_t bond = 1; bond < residues.size(); ++bond) {
        ion += masses[*residue];
        sum += weights_[cellOf(ion)];
        residue += series.holds_n_terminus ? 1 : -1;
      }
    }
    // The ions of one series are a residue apart, so the row has at least a bin for each bond.
    return is_usual ? sum - cost_per_bin_ * static_cast<std::int32_t>(residues.size() - 1)
                    : std::numeric_limits<std::int32_t>::max();
  }

 private:
  /// Cells are 8 mDa wide, and wrap around at 2,200 Da.
  static constexpr int kCellBits = 23;
  static constexpr std::size_t kCells = 1U << 18;
  /// Peptides beyond these get their exact score in any case.
  static constexpr Mass kLightestResidue = 50'000'000'000;
  static constexpr Mass kLightestIon = 10'000'000'000;
  static constexpr Mass kHeaviestIon = 8'000'000'000'000;

  static std::size_t cellOf(Mass mass) {
    return static_cast<std::size_t>(mass >> kCellBits) % kCells;
  }

  const RowRule* rule_ = nullptr;
  std::int32_t cost_per_bin_ = 0;
  bool has_narrow_bins_ = false;
  /// By cell, the largest of the bins that touch it.
  std::vector<std::uint8_t> weights_;
};

}  // namespace prefilter
