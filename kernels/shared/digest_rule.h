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
  /// Bounds what a peptide weighs beyond its plain residues.
  MassRange beyond_residues;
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

/// Calls `visit(symbols, mass)` for the modified peptides within `wanted`, of a plain one.
/// Returns false if the limit left some out.
template <typename Visit>
PREFILTER_HOST_DEVICE bool forEachModified(ModificationOdometer odometer, MassRange wanted,
                                           Visit visit) {
  const DigestRule& rule = odometer.rule;
  const auto most = static_cast<Mass>(odometer.mostModifications());
  if (odometer.mass + most * rule.variable_shift.high < wanted.low ||
      odometer.mass + most * rule.variable_shift.low > wanted.high) {
    return true;
  }
  for (std::size_t left = rule.limits.max_modified_peptides; left > 0; --left) {
    if (wanted.contains(odometer.mass))
      visit(std::span<const Symbol>(odometer.symbols), odometer.mass);
    if (most == 0 || !odometer.advance()) return true;
  }
  odometer.makePlain();
  return false;
}

/// The first residues from a start on, before termini and variable modifications.
struct GrowingPeptide {
  /// From the N-terminus on.
  Symbol* symbols;
  Mass mass = 0;
  bool has_unknown_mass = false;
  /// The places among the symbols that have variable choices, ascending. The first is the
  /// N-terminus, whether or not it has any.
  std::uint32_t site_count = 1;
  std::array<std::uint16_t, kLongestPeptide + 2> sites;

  PREFILTER_HOST_DEVICE explicit GrowingPeptide(Symbol* room) : symbols(room) { sites[0] = 0; }
  PREFILTER_HOST_DEVICE void addSite(std::size_t place) {
    sites[site_count++] = static_cast<std::uint16_t>(place);
  }
};

/// Reads the residues from a start on one by one, and so needs no memory but its own. The host has
/// tables that answer the same two questions at once.
class ResidueScanner {
 public:
  PREFILTER_HOST_DEVICE ResidueScanner(const char* first, const DigestRule& rule,
                                       const Channel& channel)
      : first_(first), rule_(rule), plain_(channel.plain) {}
  // It points into itself, and nvcc copies a returned object if it may.
  ResidueScanner(const ResidueScanner&) = delete;
  ResidueScanner& operator=(const ResidueScanner&) = delete;

  /// The first length above `length` at which the enzyme cuts or the chain ends. Any above
  /// `longest` will do.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t cutAfter(std::uint32_t length,
                                                             std::uint32_t longest) const {
    ++length;
    while (length <= longest && !rule_.protease.endsAt(first_ + length)) ++length;
    return length;
  }

  /// Lengths must ascend.
  PREFILTER_HOST_DEVICE GrowingPeptide& growTo(std::uint32_t length) {
    // Unlike the members, these stay in registers.
    const char* const first = first_;
    const PlainResidues& plain = plain_;
    const std::uint32_t variable = plain.variable;
    Mass mass = 0;
    std::uint32_t letters = 0;
    for (std::uint32_t i = length_; i < length; ++i) {
      const std::size_t letter = letterIndex(first[i]);
      symbols_[i + 1] = plain.symbols[letter];
      mass += plain.masses[letter];
      letters |= 1U << letter;
      if ((variable >> letter & 1) != 0) peptide_.addSite(i + 1);
    }
    length_ = length;
    peptide_.mass += mass;
    peptide_.has_unknown_mass |= (letters & ~rule_.known_masses) != 0;
    return peptide_;
  }

 private:
  const char* first_;
  const DigestRule& rule_;
  const PlainResidues& plain_;
  std::uint32_t length_ = 0;
  std::array<Symbol, kLongestPeptide + 2> symbols_;
  GrowingPeptide peptide_{symbols_.data()};
};

/// Gives the peptides of one start their termini, and visits their forms in the last of `channels`.
class FormLister {
 public:
  PREFILTER_HOST_DEVICE FormLister(Stretch start, const DigestRule& rule,
                                   std::span<const Channel> channels, MassRange wanted)
      : rule_(rule),
        channel_(channels.back()),
        earlier_(channels.first(channels.size() - 1)),
        wanted_(wanted),
        may_leave_out_(rule.blockable_cuts > 0 || !earlier_.empty()),
        n_terminus_(channel_.nTerminusOf(start).standard),
        first_site_(channel_.nTerminusOf(start).variable_count > 0 ? 0 : 1),
        opening_mass_(rule.water + rule.masses[n_terminus_]) {}

  /// Returns false if the limit left some out.
  template <typename Visit>
  PREFILTER_HOST_DEVICE bool list(GrowingPeptide& grown, Stretch peptide, Visit visit) const {
    const auto offer = [&](std::span<const Symbol> symbols, Mass mass) {
      if (!may_leave_out_ || !isLeftOut(rule_, earlier_, peptide, symbols)) visit(symbols, mass);
    };
    const std::span symbols(grown.symbols, peptide.length + 2);
    const SiteChoices& c_terminus = channel_.cTerminusOf(peptide);
    const Mass mass = opening_mass_ + grown.mass + rule_.masses[c_terminus.standard];
    const std::uint32_t end_site = grown.site_count + (c_terminus.variable_count > 0 ? 1 : 0);
    symbols.back() = c_terminus.standard;
    symbols.front() = n_terminus_;
    if (first_site_ == end_site) {
      if (wanted_.contains(mass)) offer(symbols, mass);
      return true;
    }
    grown.sites[grown.site_count] = static_cast<std::uint16_t>(peptide.length + 1);
    const std::span<const std::uint16_t> sites(&grown.sites[first_site_], end_site - first_site_);
    return forEachModified({rule_, channel_, peptide, symbols, sites, mass}, wanted_, offer);
  }

 private:
  const DigestRule& rule_;
  const Channel& channel_;
  std::span<const Channel> earlier_;
  MassRange wanted_;
  bool may_leave_out_;
  Symbol n_terminus_;
  std::uint32_t first_site_;
  Mass opening_mass_;
};

struct LengthRange {
  std::uint32_t shortest;
  std::uint32_t longest;
};

/// Those of `lengths` whose peptides from `first` on may weigh what is wanted. A partition holds
/// one or two of a start's dozens, and weighing them is far quicker than listing their forms.
PREFILTER_HOST_DEVICE inline LengthRange lengthsWithin(LengthRange lengths, MassRange wanted,
                                                       const char* first, const DigestRule& rule,
                                                       const Channel& channel) {
  std::uint32_t length = 0;
  std::uint32_t too_light = 0;
  for (Mass mass = 0; length < lengths.longest && first[length] != kChainEnd; ++length) {
    const std::size_t letter = letterIndex(first[length]);
    if ((rule.known_masses >> letter & 1) == 0) break;
    mass += channel.plain.masses[letter];
    if (mass + rule.beyond_residues.low > wanted.high) break;
    too_light += mass + rule.beyond_residues.high < wanted.low ? 1 : 0;
  }
  return {std::max(lengths.shortest, too_light + 1), length};
}

/// Calls `take(length, missed_cleavages)` for the peptides that `residues` can give, shortest
/// first.
template <typename Reader, typename Take>
PREFILTER_HOST_DEVICE void forEachLength(const char* first, const DigestRule& rule,
                                         const Reader& residues, LengthRange lengths,
                                         bool ends_anywhere, Take take) {
  const auto [shortest, longest] = lengths;
  const std::size_t most_cuts = rule.protease.options.missed_cleavages + rule.blockable_cuts;
  for (std::uint32_t missed = 0, cut = 0; missed <= most_cuts && cut < longest; ++missed) {
    const std::uint32_t next_cut = residues.cutAfter(cut, longest);
    for (std::uint32_t length = std::max(shortest, ends_anywhere ? cut + 1 : next_cut);
         length <= std::min(longest, next_cut); ++length) {
      take(length, missed);
    }
    cut = next_cut;
    if (cut > longest || first[cut] == kChainEnd) break;
  }
}

/// Calls `visit(symbols, mass)` for each occurrence within `partition` that begins at the residue
/// `first`. It adds what it leaves out to `losses`, in full if the partition has all masses.
/// `reader_of(channel)` gives what reads the residues from there, as a ResidueScanner does.
template <typename ReaderOf, typename Visit>
PREFILTER_HOST_DEVICE void forEachOccurrenceFrom(const char* first, const DigestRule& rule,
                                                 std::span<const Channel> channels,
                                                 Partition partition, DigestionLosses& losses,
                                                 ReaderOf reader_of, Visit visit) {
  const DigestionOptions& options = rule.protease.options;
  const bool starts_protein = options.startsProtein(first);
  const bool is_specific = options.specificity == Specificity::kNone || starts_protein ||
                           rule.protease.cleavage.cutsBefore(first);
  if (!is_specific && options.specificity == Specificity::kFull) return;
  const bool ends_anywhere = is_specific && options.specificity != Specificity::kFull;

  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    auto residues = reader_of(channel);
    const FormLister forms({first, 1, starts_protein}, rule, channels.first(channel + 1),
                           partition.masses());
    const auto list = [&](std::uint32_t length, std::uint32_t missed) {
      GrowingPeptide& grown = residues.growTo(length);
      const Stretch peptide{first, length, starts_protein, first[length] == kChainEnd};
      if (grown.has_unknown_mass) {
        losses.unknown_mass += channel == 0 && missed <= options.missed_cleavages ? 1 : 0;
      } else if (!forms.list(grown, peptide, visit)) {
        ++losses.capped;
      }
    };
    LengthRange lengths{static_cast<std::uint32_t>(options.min_length),
                        static_cast<std::uint32_t>(options.max_length)};
    if (ends_anywhere && (partition.begin > 0 || partition.end < kBuckets))
      lengths = lengthsWithin(lengths, partition.masses(), first, rule, channels[channel]);
    forEachLength(first, rule, residues, lengths, ends_anywhere, list);
  }
}

}  // namespace prefilter
