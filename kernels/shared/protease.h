// Where an enzyme cuts, and which stretches of a protein that makes peptides, for both devices.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "base/host_device.h"
#include "kernels/shared/row_rule.h"

namespace prefilter {

/// Residues are the letters A to Z.
inline constexpr std::size_t kLetters = 26;
/// Ends a chain: a stop codon in the database, or the gap between two proteins.
inline constexpr char kChainEnd = '*';
inline constexpr int kLongestPeptide = 255;

constexpr std::size_t letterIndex(char residue) { return static_cast<std::size_t>(residue - 'A'); }

/// An enzyme, as the bonds that it cuts. Two residues before a bond and one after it decide.
class CleavageRule {
 public:
  void allow(char second_before, char before, char after) {
    cuts_[indexOf(second_before)][indexOf(before)] |= 1U << indexOf(after);
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE bool cuts(char second_before, char before, char after) const {
    return (cuts_[indexOf(second_before)][indexOf(before)] >> indexOf(after) & 1) != 0;
  }

  /// `*residue` must not be the first of its chain.
  [[nodiscard]] PREFILTER_HOST_DEVICE bool cutsBefore(const char* residue) const {
    return cuts(residue[-2], residue[-1], residue[0]);
  }

 private:
  /// kLetters for the end of a chain.
  PREFILTER_HOST_DEVICE static std::size_t indexOf(char residue) {
    return std::min(letterIndex(residue), +kLetters);
  }

  /// By the two letters before a bond, a bit for each letter after it that makes it a cut.
  std::array<std::array<std::uint32_t, kLetters + 1>, kLetters + 1> cuts_{};
};

/// How many of a peptide's ends must be cuts of the enzyme or ends of the chain.
enum class Specificity { kNone, kSemi, kFull };

struct DigestionOptions {
  Specificity specificity = Specificity::kFull;
  /// Without effect for Specificity::kNone.
  std::size_t missed_cleavages = 2;
  std::size_t min_length = 7;
  std::size_t max_length = 40;
  /// Also start each chain after its initial methionine, which cells often remove.
  bool clip_methionine = false;

  /// `residue` lies in a database's residues.
  [[nodiscard]] PREFILTER_HOST_DEVICE bool startsProtein(const char* residue) const {
    return residue[-1] == kChainEnd ||
           (clip_methionine && residue[-1] == 'M' && residue[-2] == kChainEnd);
  }
};

using SymbolFlags = std::array<bool, std::tuple_size_v<SymbolMasses>>;

/// Judges a modified peptide's ends and inner bonds. In each function, `first` is its first residue
/// in a database, and `symbols` include its termini.
struct Protease {
  CleavageRule cleavage;
  DigestionOptions options;
  /// The modified residues that the enzyme does not recognise.
  SymbolFlags blocks_cut{};

  /// Whether the chain ends or the enzyme cuts before `*residue`, whatever is modified.
  [[nodiscard]] PREFILTER_HOST_DEVICE bool endsAt(const char* residue) const {
    return *residue == kChainEnd ||
           (options.specificity != Specificity::kNone && cleavage.cutsBefore(residue));
  }

  /// Reads only the peptide's own residues and the character before them.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::size_t missedCleavages(
      const char* first, std::span<const Symbol> symbols) const {
    std::size_t count = 0;
    for (std::size_t bond = 1; bond + 2 < symbols.size(); ++bond) {
      count += cutsAt(first, symbols, bond) ? 1 : 0;
    }
    return count;
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE int specificEnds(const char* first,
                                                       std::span<const Symbol> symbols) const {
    const std::size_t length = symbols.size() - 2;
    return (options.startsProtein(first) || cutsAt(first, symbols, 0) ? 1 : 0) +
           (first[length] == kChainEnd || cutsAt(first, symbols, length) ? 1 : 0);
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE bool allowsEnds(const char* first,
                                                      std::span<const Symbol> symbols) const {
    return specificEnds(first, symbols) >= static_cast<int>(options.specificity);
  }

 private:
  /// Bond i lies before residue i.
  [[nodiscard]] PREFILTER_HOST_DEVICE bool cutsAt(const char* first,
                                                  std::span<const Symbol> symbols,
                                                  std::size_t bond) const {
    // A blocked residue reads as glycine, which no usual enzyme looks for.
    const char* const residue = first + bond;
    return cleavage.cutsBefore(residue) &&
           cleavage.cuts(residue[-2], blocks_cut[symbols[bond]] ? 'G' : residue[-1],
                         blocks_cut[symbols[bond + 1]] ? 'G' : residue[0]);
  }
};

}  // namespace prefilter
