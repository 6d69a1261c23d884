// Digestion as a GPU needs it: a thread for each residue, and no state that threads share. It gives
// exactly the occurrences of the host's PeptideWalker, and runs on the host too, for the tests.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/host_device.h"
#include "base/mass.h"
#include "kernels/shared/peptide_counts.h"
#include "kernels/shared/row_rule.h"

namespace prefilter {

/// The symbols that may stand at a residue or a terminus.
struct SiteChoices {
  Symbol standard = 0;
  std::uint8_t variable_count = 0;
  std::array<Symbol, 255> variable{};
};

/// A search space but for its proteins. Plain data, so that it can be copied to a GPU.
struct DigestRule {
  static constexpr std::uint32_t kLetterCount = 26;
  static constexpr std::uint32_t kMostResidues = 255;
  using ByLetter = std::array<SiteChoices, kLetterCount>;

  SymbolMasses masses{};
  Mass water = 0;
  /// A bit for each letter.
  std::uint32_t known_masses = 0;
  ByLetter residues{};
  /// The index is 1 for a protein's terminus.
  std::array<ByLetter, 2> n_termini{};
  std::array<ByLetter, 2> c_termini{};
  /// By the two letters before a bond, a bit for each letter after it that makes it a cut.
  std::array<std::array<std::uint32_t, kLetterCount>, kLetterCount + 1> cuts{};
  bool is_semi_specific = false;
  bool clips_methionine = false;
  std::uint32_t missed_cleavages = 0;
  std::uint32_t min_length = 0;
  std::uint32_t max_length = 0;
  std::uint32_t max_modifications = 0;
  std::uint32_t max_modified_peptides = 1;
  /// As Alphabet::variableShift().
  MassRange variable_shift;

  /// kLetterCount for the end of a chain.
  PREFILTER_HOST_DEVICE static std::uint32_t letterOf(char residue) {
    return std::min(static_cast<std::uint32_t>(residue - 'A'), +kLetterCount);
  }
  PREFILTER_HOST_DEVICE static bool endsChain(char residue) {
    return letterOf(residue) == kLetterCount;
  }
  [[nodiscard]] PREFILTER_HOST_DEVICE bool startsProtein(const char* residue) const {
    return endsChain(residue[-1]) ||
           (clips_methionine && residue[-1] == 'M' && endsChain(residue[-2]));
  }
  [[nodiscard]] PREFILTER_HOST_DEVICE bool cutsBefore(const char* residue) const {
    return (cuts[letterOf(residue[-2])][letterOf(residue[-1])] >> letterOf(*residue) & 1) != 0;
  }
};

/// Which slivers of the mass axis are wanted. They are 8 mDa wide, and divide the buckets.
struct MassFilter {
  static constexpr int kSliverMassBits = 23;
  static constexpr Mass kSlivers = kBuckets << (kBucketMassBits - kSliverMassBits);
  static constexpr std::size_t kWordBits = 32;

  std::array<std::uint32_t, kSlivers / kWordBits> words{};

  PREFILTER_HOST_DEVICE static std::size_t sliverOf(Mass mass) {
    return static_cast<std::size_t>(std::clamp<Mass>(mass >> kSliverMassBits, 0, kSlivers - 1));
  }
  void add(std::size_t sliver) { words[sliver / kWordBits] |= 1U << sliver % kWordBits; }
  [[nodiscard]] PREFILTER_HOST_DEVICE bool holds(Mass mass) const {
    return (words[sliverOf(mass) / kWordBits] >> sliverOf(mass) % kWordBits & 1) != 0;
  }
};

/// Steps a peptide's symbols through the ways to modify it: fewer modifications first, and then by
/// site and choice. The symbols are all the state that it needs.
struct ModificationOdometer {
  const DigestRule& rule;
  const char* residues;
  std::span<Symbol> symbols;
  /// Those of the symbols that have variable choices, ascending.
  std::span<const std::uint16_t> sites;
  const SiteChoices& n_terminus;
  const SiteChoices& c_terminus;
  Mass mass;

  /// After the last way it returns false, and leaves the peptide plain.
  PREFILTER_HOST_DEVICE bool advance() {
    std::size_t lifted = 0;
    for (std::size_t i = sites.size(); i-- > 0;) {
      const SiteChoices& choices = choicesAt(sites[i]);
      if (symbols[sites[i]] == choices.standard) continue;
      std::uint32_t next = 1;
      while (choices.variable[next - 1] != symbols[sites[i]]) ++next;
      const bool has_next = next < choices.variable_count;
      set(sites[i], has_next ? choices.variable[next] : choices.standard);
      lifted += has_next ? 0 : 1;
      if (i + lifted < sites.size()) return giveFirstChoices(sites.subspan(i + 1, lifted));
    }
    return lifted < mostModifications() && giveFirstChoices(sites.first(lifted + 1));
  }

  PREFILTER_HOST_DEVICE void makePlain() {
    for (const std::size_t site : sites) set(site, choicesAt(site).standard);
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE std::size_t mostModifications() const {
    return std::min<std::size_t>(sites.size(), rule.max_modifications);
  }

 private:
  [[nodiscard]] PREFILTER_HOST_DEVICE const SiteChoices& choicesAt(std::size_t site) const {
    if (site == 0) return n_terminus;
    if (site + 1 == symbols.size()) return c_terminus;
    return rule.residues[DigestRule::letterOf(residues[site - 1])];
  }

  PREFILTER_HOST_DEVICE void set(std::size_t site, Symbol symbol) {
    mass += rule.masses[symbol] - rule.masses[symbols[site]];
    symbols[site] = symbol;
  }

  PREFILTER_HOST_DEVICE bool giveFirstChoices(std::span<const std::uint16_t> chosen) {
    for (const std::size_t site : chosen) set(site, choicesAt(site).variable[0]);
    return true;
  }
};

/// Calls `visit(symbols, mass)` for the modified peptides within `partition`, of a plain one.
/// Returns false if the limit left some out.
template <typename Visit>
PREFILTER_HOST_DEVICE bool forEachModified(ModificationOdometer odometer, Partition partition,
                                           Visit visit) {
  const DigestRule& rule = odometer.rule;
  const auto most = static_cast<Mass>(odometer.mostModifications());
  if (bucketOf(odometer.mass + most * rule.variable_shift.high) < partition.begin ||
      bucketOf(odometer.mass + most * rule.variable_shift.low) >= partition.end) {
    return true;
  }
  for (std::uint32_t left = rule.max_modified_peptides; left > 0; --left) {
    const std::size_t bucket = bucketOf(odometer.mass);
    if (bucket >= partition.begin && bucket < partition.end) {
      visit(std::span<const Symbol>(odometer.symbols), odometer.mass);
    }
    if (most == 0 || !odometer.advance()) return true;
  }
  odometer.makePlain();
  return false;
}

/// Where a growing peptide can be modified.
struct VariableSites {
  std::array<std::uint16_t, DigestRule::kMostResidues + 2> places;

  /// Notes a place after the first `kept`, if it has variable choices. Returns how many there are.
  PREFILTER_HOST_DEVICE std::uint32_t add(std::uint32_t kept, std::uint32_t place,
                                          const SiteChoices& choices) {
    if (choices.variable_count > 0) places[kept++] = static_cast<std::uint16_t>(place);
    return kept;
  }
};

/// Calls `visit(symbols, mass)` for each occurrence within `partition` that begins at `first`,
/// which is any character of a database's residues.
template <typename Visit>
PREFILTER_HOST_DEVICE DigestionLosses forEachOccurrenceFrom(const char* first,
                                                            const DigestRule& rule,
                                                            Partition partition, Visit visit) {
  DigestionLosses losses;
  if (DigestRule::endsChain(*first)) return losses;
  const bool starts_protein = rule.startsProtein(first);
  const bool is_specific = starts_protein || rule.cutsBefore(first);
  if (!is_specific && !rule.is_semi_specific) return losses;

  const SiteChoices& n_terminus =
      rule.n_termini[starts_protein ? 1 : 0][DigestRule::letterOf(*first)];
  std::array<Symbol, DigestRule::kMostResidues + 2> symbols;
  symbols[0] = n_terminus.standard;
  Mass mass = rule.water + rule.masses[n_terminus.standard];
  VariableSites sites;
  std::uint32_t site_count = sites.add(0, 0, n_terminus);
  std::uint32_t letters = 0;
  for (std::uint32_t length = 1, cuts = 0;
       length <= rule.max_length && cuts <= rule.missed_cleavages; ++length) {
    const std::uint32_t letter = DigestRule::letterOf(first[length - 1]);
    letters |= 1U << letter;
    symbols[length] = rule.residues[letter].standard;
    mass += rule.masses[symbols[length]];
    site_count = sites.add(site_count, length, rule.residues[letter]);

    const bool ends_protein = DigestRule::endsChain(first[length]);
    const bool is_cut = ends_protein || rule.cutsBefore(first + length);
    cuts += is_cut ? 1 : 0;
    if (length >= rule.min_length && (is_cut || (is_specific && rule.is_semi_specific))) {
      const SiteChoices& c_terminus = rule.c_termini[ends_protein ? 1 : 0][letter];
      symbols[length + 1] = c_terminus.standard;
      const ModificationOdometer odometer{
          rule,
          first,
          {symbols.data(), length + 2},
          {sites.places.data(), sites.add(site_count, length + 1, c_terminus)},
          n_terminus,
          c_terminus,
          mass + rule.masses[c_terminus.standard]};
      if ((letters & ~rule.known_masses) != 0) {
        ++losses.unknown_mass;
      } else if (!forEachModified(odometer, partition, visit)) {
        ++losses.capped;
      }
    }
    if (ends_protein) break;
  }
  return losses;
}

}  // namespace prefilter
