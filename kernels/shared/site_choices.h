// Which symbols may stand at each site of a peptide, as plain data that can be copied to a GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/host_device.h"
#include "base/mass.h"
#include "kernels/shared/protease.h"
#include "kernels/shared/row_rule.h"

namespace prefilter {

/// Those of a residue or a terminus.
struct SiteChoices {
  /// With the fixed modifications and the channel's label, if there are any.
  Symbol standard = 0;
  std::uint8_t variable_count = 0;
  std::array<Symbol, 255> variable_symbols{};

  [[nodiscard]] PREFILTER_HOST_DEVICE std::span<const Symbol> variable() const {
    return {variable_symbols.data(), variable_count};
  }

  /// Where `symbol` is among variable(), or else their count.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t indexOf(Symbol symbol) const {
    std::uint32_t index = 0;
    while (index < variable_count && variable_symbols[index] != symbol) ++index;
    return index;
  }

  bool operator==(const SiteChoices&) const = default;
};

/// A peptide's residues, and whether its ends are those of a protein.
struct Stretch {
  const char* first = nullptr;
  std::size_t length = 0;
  bool starts_protein = false;
  bool ends_protein = false;
};

/// The standard choice of each letter. The threads of a warp read many letters at once, and their
/// SiteChoices would each be another cache line.
struct PlainResidues {
  std::array<Mass, kLetters> masses{};
  std::array<Symbol, kLetters> symbols{};
  /// A bit for each letter that has variable choices.
  std::uint32_t variable = 0;
};

/// The choices in one label channel, such as SILAC's heavy one. A search without labels has one.
struct Channel {
  using ByLetter = std::array<SiteChoices, kLetters>;
  static constexpr std::size_t kNotInChannel = kLongestPeptide + 3;

  ByLetter residues{};
  PlainResidues plain;
  /// By the residue beside them. The first index is 1 for a protein's terminus.
  std::array<ByLetter, 2> n_termini{};
  std::array<ByLetter, 2> c_termini{};

  [[nodiscard]] PREFILTER_HOST_DEVICE const SiteChoices& nTerminusOf(const Stretch& peptide) const {
    return n_termini[peptide.starts_protein ? 1 : 0][letterIndex(*peptide.first)];
  }
  [[nodiscard]] PREFILTER_HOST_DEVICE const SiteChoices& cTerminusOf(const Stretch& peptide) const {
    return c_termini[peptide.ends_protein ? 1 : 0][letterIndex(peptide.first[peptide.length - 1])];
  }
  /// Site 0 is the N-terminus, and site 1 the first residue.
  [[nodiscard]] PREFILTER_HOST_DEVICE const SiteChoices& at(const Stretch& peptide,
                                                            std::size_t site) const {
    if (site - 1 < peptide.length) return residues[letterIndex(peptide.first[site - 1])];
    return site == 0 ? nTerminusOf(peptide) : cTerminusOf(peptide);
  }

  /// How many variable modifications `symbols` take in this channel, or kNotInChannel.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::size_t modificationsOf(
      const Stretch& peptide, std::span<const Symbol> symbols) const {
    std::size_t count = 0;
    for (std::size_t site = 0; site < symbols.size(); ++site) {
      const SiteChoices& choices = at(peptide, site);
      if (symbols[site] == choices.standard) continue;
      if (choices.indexOf(symbols[site]) == choices.variable_count) return kNotInChannel;
      ++count;
    }
    return count;
  }
};

}  // namespace prefilter
