// The one definition of digestion, for the host and for the GPU. It takes one residue at a time as
// the start of peptides, so that threads share no state.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/host_device.h"
#include "base/mass.h"
#include "kernels/shared/peptide_counts.h"
#include "kernels/shared/protease.h"
#include "kernels/shared/row_rule.h"
#include "kernels/shared/site_choices.h"

namespace prefilter {

struct ModificationLimits {
  std::size_t max_variable_modifications = 2;
  /// At least 1, for each channel. Those with fewer modifications come first, and so are kept.
  std::size_t max_modified_peptides = 4096;
};

/// A search space but for its proteins and channels. Plain data, so that it can be copied to a GPU.
struct DigestRule {
  Protease protease;
  ModificationLimits limits;
  SymbolMasses masses{};
  Mass water = 0;
  /// A bit for each letter.
  std::uint32_t known_masses = 0;
  /// As Alphabet::variableShift().
  MassRange variable_shift;
  /// How many of a peptide's cuts its variable modifications could block.
  std::size_t blockable_cuts = 0;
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
  const Channel& channel;
  Stretch peptide;
  std::span<Symbol> symbols;
  /// Those of the symbols that have variable choices, ascending.
  std::span<const std::uint16_t> sites;
  Mass mass;

  /// After the last way it returns false, and leaves the peptide plain.
  PREFILTER_HOST_DEVICE bool advance() {
    std::size_t lifted = 0;
    for (std::size_t i = sites.size(); i-- > 0;) {
      const SiteChoices& choices = channel.at(peptide, sites[i]);
      if (symbols[sites[i]] == choices.standard) continue;
      const std::uint32_t next = choices.indexOf(symbols[sites[i]]) + 1;
      const bool has_next = next < choices.variable_count;
      set(sites[i], has_next ? choices.variable_symbols[next] : choices.standard);
      lifted += has_next ? 0 : 1;
      if (i + lifted < sites.size()) return giveFirstChoices(sites.subspan(i + 1, lifted));
    }
    return lifted < mostModifications() && giveFirstChoices(sites.first(lifted + 1));
  }

  PREFILTER_HOST_DEVICE void makePlain() {
    for (const std::size_t site : sites) set(site, channel.at(peptide, site).standard);
  }

  [[nodiscard]] PREFILTER_HOST_DEVICE std::size_t mostModifications() const {
    return std::min(sites.size(), rule.limits.max_variable_modifications);
  }

 private:
  PREFILTER_HOST_DEVICE void set(std::size_t site, Symbol symbol) {
    mass += rule.masses[symbol] - rule.masses[symbols[site]];
    symbols[site] = symbol;
  }

  PREFILTER_HOST_DEVICE bool giveFirstChoices(std::span<const std::uint16_t> chosen) {
    for (const std::size_t site : chosen) set(site, channel.at(peptide, site).variable_symbols[0]);
    return true;
  }
};

/// Whether a modified peptide is none of the search: its modifications block a cut that it needs or
/// too few of those within it, or one of the `earlier` channels has it too.
PREFILTER_HOST_DEVICE inline bool isLeftOut(const DigestRule& rule,
                                            std::span<const Channel> earlier, Stretch peptide,
                                            std::span<const Symbol> symbols) {
  const Protease& protease = rule.protease;
  if (rule.blockable_cuts > 0 &&
      (!protease.allowsEnds(peptide.first, symbols) ||
       protease.missedCleavages(peptide.first, symbols) > protease.options.missed_cleavages)) {
    return true;
  }
  // NOLINTNEXTLINE(readability-use-anyofallof): a GPU cannot call the ranges library
  for (const Channel& channel : earlier) {
    if (channel.modificationsOf(peptide, symbols) <= rule.limits.max_variable_modifications)
      return true;
  }
  return false;
}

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
  for (std::size_t left = rule.limits.max_modified_peptides; left > 0; --left) {
    if (partition.holds(odometer.mass))
      visit(std::span<const Symbol>(odometer.symbols), odometer.mass);
    if (most == 0 || !odometer.advance()) return true;
  }
  odometer.makePlain();
  return false;
}

/// Where a growing peptide can be modified.
struct VariableSites {
  std::array<std::uint16_t, kLongestPeptide + 2> places;

  /// Notes a place after the first `kept`, if it has variable choices. Returns how many there are.
  PREFILTER_HOST_DEVICE std::uint32_t add(std::uint32_t kept, std::uint32_t place,
                                          const SiteChoices& choices) {
    if (choices.variable_count > 0) places[kept++] = static_cast<std::uint16_t>(place);
    return kept;
  }
};

/// forEachOccurrenceFrom() for the last of `channels`. `is_specific` tells of the N-terminal end.
template <typename Visit>
PREFILTER_HOST_DEVICE void growPeptide(const char* first, bool is_specific, const DigestRule& rule,
                                       std::span<const Channel> channels, Partition partition,
                                       DigestionLosses& losses, Visit visit) {
  const DigestionOptions& options = rule.protease.options;
  const Channel& channel = channels.back();
  const std::span<const Channel> earlier = channels.first(channels.size() - 1);
  const bool may_leave_out = rule.blockable_cuts > 0 || !earlier.empty();
  const bool has_enzyme = options.specificity != Specificity::kNone;
  const bool ends_anywhere = is_specific && options.specificity != Specificity::kFull;
  const auto min_length = static_cast<std::uint32_t>(options.min_length);
  const auto max_length = static_cast<std::uint32_t>(options.max_length);
  const auto most_cuts = static_cast<std::uint32_t>(options.missed_cleavages + rule.blockable_cuts);

  const bool starts_protein = options.startsProtein(first);
  const SiteChoices& n_terminus = channel.at({first, 1, starts_protein}, 0);
  std::array<Symbol, kLongestPeptide + 2> symbols;
  symbols[0] = n_terminus.standard;
  Mass mass = rule.water + rule.masses[n_terminus.standard];
  VariableSites sites;
  std::uint32_t site_count = sites.add(0, 0, n_terminus);
  std::uint32_t letters = 0;
  for (std::uint32_t length = 1, cuts = 0; length <= max_length && cuts <= most_cuts; ++length) {
    const std::size_t letter = letterIndex(first[length - 1]);
    const SiteChoices& residue = channel.residues[letter];
    letters |= 1U << letter;
    mass += rule.masses[residue.standard];
    symbols[length] = residue.standard;
    site_count = sites.add(site_count, length, residue);

    const bool ends_protein = first[length] == kChainEnd;
    const bool is_cut = has_enzyme && rule.protease.cleavage.cutsBefore(first + length);
    if (length >= min_length && (ends_anywhere || is_cut || ends_protein)) {
      const Stretch peptide{first, length, starts_protein, ends_protein};
      const SiteChoices& c_terminus = channel.c_termini[ends_protein ? 1 : 0][letter];
      symbols[length + 1] = c_terminus.standard;
      const ModificationOdometer odometer{
          rule,
          channel,
          peptide,
          {symbols.data(), length + 2},
          {sites.places.data(), sites.add(site_count, length + 1, c_terminus)},
          mass + rule.masses[c_terminus.standard]};
      const auto offer = [&](std::span<const Symbol> modified, Mass its_mass) {
        if (!may_leave_out || !isLeftOut(rule, earlier, peptide, modified))
          visit(modified, its_mass);
      };
      if ((letters & ~rule.known_masses) != 0) {
        losses.unknown_mass += earlier.empty() && cuts <= options.missed_cleavages ? 1 : 0;
      } else if (!forEachModified(odometer, partition, offer)) {
        ++losses.capped;
      }
    }
    if (ends_protein) break;
    cuts += is_cut ? 1 : 0;
  }
}

/// Calls `visit(symbols, mass)` for each occurrence within `partition` that begins at `first`,
/// which is any character of a database's residues. Adds what it leaves out to `losses`.
template <typename Visit>
PREFILTER_HOST_DEVICE void forEachOccurrenceFrom(const char* first, const DigestRule& rule,
                                                 std::span<const Channel> channels,
                                                 Partition partition, DigestionLosses& losses,
                                                 Visit visit) {
  if (*first == kChainEnd) return;
  const DigestionOptions& options = rule.protease.options;
  const bool is_specific = options.specificity == Specificity::kNone ||
                           options.startsProtein(first) || rule.protease.cleavage.cutsBefore(first);
  if (!is_specific && options.specificity == Specificity::kFull) return;
  for (std::size_t count = 1; count <= channels.size(); ++count) {
    growPeptide(first, is_specific, rule, channels.first(count), partition, losses, visit);
  }
}

}  // namespace prefilter
