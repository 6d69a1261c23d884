// From an anchor to its peptides, for the host and for the GPU.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/host_device.h"
#include "kernels/shared/anchor_rule.h"
#include "kernels/shared/row_score.h"

namespace prefilter {

/// Stands for a peptide's row in its HitKey, since there is no table. Anchors that lead to the same
/// peptide thus give the same key.
PREFILTER_HOST_DEVICE inline std::uint32_t fingerprintOf(std::span<const Symbol> symbols) {
  // FNV-1a.
  std::uint32_t hash = 0x811C'9DC5;
  for (const Symbol symbol : symbols) hash = (hash ^ symbol) * 0x0100'0193;
  return hash;
}

/// A hit, and one stretch of the proteins that yields it.
struct alignas(16) AnchoredPeptide {
  HitKey key;
  std::uint64_t position : 56;
  std::uint64_t length : 8;

  static constexpr AnchoredPeptide of(HitKey key, std::uint64_t position,
                                      std::span<const Symbol> symbols) {
    return {key, position & ((std::uint64_t{1} << 56) - 1), (symbols.size() - 2) & 0xFFU};
  }
};

/// Whether the enzyme allows a stretch of a chain, before its modifications are known.
PREFILTER_HOST_DEVICE inline bool mayBePeptide(const AnchorSpace& space, std::size_t position,
                                               std::size_t length) {
  const Protease& protease = space.digestion->protease;
  if (protease.options.specificity == Specificity::kNone) return true;
  const int specific_ends = (space.isSpecific(2 * position) ? 1 : 0) +
                            (space.isSpecific(2 * (position + length) - 1) ? 1 : 0);
  if (specific_ends < static_cast<int>(protease.options.specificity)) return false;
  std::size_t cuts = 0;
  for (std::size_t i = 1; i < length; ++i) {
    cuts += protease.cleavage.cutsBefore(&space.residues[position + i]) ? 1 : 0;
  }
  return cuts <= protease.options.missed_cleavages + space.digestion->blockable_cuts;
}

/// Calls `visit(symbols, mass)` for the occurrences of a stretch whose masses lie in the windows.
/// Those ascend, and there is at least one. The stretch mayBePeptide(), has a length of the search,
/// and only residues with a mass.
template <typename Visit>
PREFILTER_HOST_DEVICE void forEachFormOf(const AnchorSpace& space, std::size_t position,
                                         std::size_t length, std::span<const MassRange> windows,
                                         Visit visit) {
  const DigestRule& rule = *space.digestion;
  const char* const first = &space.residues[position];
  const Stretch peptide{first, length, rule.protease.options.startsProtein(first),
                        first[length] == kChainEnd};
  const auto visitIfWanted = [&](std::span<const Symbol> symbols, Mass mass) {
    const MassRange* window = windows.data();
    while (window->high < mass) ++window;
    if (window->low <= mass) visit(symbols, mass);
  };
  for (std::size_t channel = 0; channel < space.channels.size(); ++channel) {
    ResidueScanner residues(first, rule, space.channels[channel]);
    FormLister(peptide, rule, space.channels.first(channel + 1),
               {windows.front().low, windows.back().high})
        .list(residues.growTo(static_cast<std::uint32_t>(length)), peptide, visitIfWanted);
  }
}

/// Steps through the stretches that have an anchor as an end, mayBePeptide(), and may have a mass
/// within the windows.
class AnchorStretches {
 public:
  AnchorStretches() = default;
  PREFILTER_HOST_DEVICE AnchorStretches(const AnchorSpace& space, AnchorRow row,
                                        std::span<const MassRange> windows)
      : row_(row) {
    const Protease& protease = space.digestion->protease;
    const DigestionOptions& options = protease.options;
    const int missing_ends =
        static_cast<int>(options.specificity) - (space.isSpecific(row) ? 1 : 0);
    if (missing_ends > 1) return;
    needs_far_end_ = missing_ends == 1;
    const bool counts_cuts = options.specificity != Specificity::kNone;
    std::size_t cuts_left = options.missed_cleavages + space.digestion->blockable_cuts;
    const MassRange wanted{windows.front().low, windows.back().high};
    length_ = static_cast<std::uint32_t>(options.min_length - 1);
    MassRange masses = space.digestion->beyond_residues;
    for (const char* residue = &space.residues[row / 2];
         longest_ < options.max_length && space.hasMass(*residue);
         residue += isNTerminal(row) ? 1 : -1) {
      const bool passes_cut =
          counts_cuts && longest_ > 0 &&
          protease.cleavage.cutsBefore(isNTerminal(row) ? residue : residue + 1);
      if (passes_cut && cuts_left-- == 0) break;
      masses.low += space.rule->letter_masses[letterIndex(*residue)].low;
      masses.high += space.rule->letter_masses[letterIndex(*residue)].high;
      if (masses.low > wanted.high) break;
      ++longest_;
      if (masses.high < wanted.low) length_ = std::max(length_, longest_);
    }
  }

  /// To be called before the first too. Returns false if there is none left.
  PREFILTER_HOST_DEVICE bool advance(const AnchorSpace& space) {
    while (length_ < longest_) {
      ++length_;
      const AnchorRow far_end =
          isNTerminal(row_) ? row_ + 2 * AnchorRow{length_} - 1 : row_ + 1 - 2 * AnchorRow{length_};
      if (!needs_far_end_ || space.isSpecific(far_end)) return true;
    }
    return false;
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE std::size_t position() const {
    return row_ / 2 - (isNTerminal(row_) ? 0 : length_ - 1);
  }
  [[nodiscard]] PREFILTER_HOST_DEVICE std::size_t length() const { return length_; }

 private:
  AnchorRow row_ = 0;
  std::uint32_t length_ = 0;
  std::uint32_t longest_ = 0;
  bool needs_far_end_ = false;
};

}  // namespace prefilter
