#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "candidates/chain_sums.h"
#include "candidates/search_space.h"

namespace prefilter {

/// A peptide at one place in the database, before variable modifications.
struct Occurrence {
  std::string_view residues;
  Place place = 0;
  bool starts_protein = false;
  bool ends_protein = false;
  Mass mass = 0;
  /// The most variable modifications that a form of it has.
  std::size_t modifiable = 0;
};

/// Visits the peptides of proteins at a constant cost each, whatever their length, so that a pass
/// over the database for one range of masses is cheap. Each thread needs its own.
class PeptideWalker {
 public:
  explicit PeptideWalker(const SearchSpace& space)
      : space_(space),
        digester_(space.chemistry.cleavage, space.digestion),
        sums_(space.alphabet),
        generator_(space.alphabet, space.form_limits),
        wanted_ends_(space.digestion.max_length) {}

  /// Calls `visit(occurrence)` where `wants(occurrence)`, in the order of the places. Returns the
  /// number of peptides that were left out for a residue of unknown mass.
  template <typename Wants, typename Visit>
  std::uint64_t walk(std::size_t first_protein, std::size_t end_protein, Wants wants, Visit visit) {
    std::uint64_t unknown = 0;
    for (std::size_t protein = first_protein; protein < end_protein; ++protein) {
      forEachChain(space_.database.sequence(protein),
                   [&](std::string_view chain) { unknown += walkChain(chain, wants, visit); });
    }
    return unknown;
  }

  /// Calls `visit(symbols, mass)` for each form of the peptide that walk() is at. Returns false if
  /// the limit left some out.
  template <typename Visit>
  bool forEachForm(const Occurrence& peptide, Visit visit) {
    if (peptide.modifiable > 0) {
      return generator_.generate(peptide.residues, peptide.starts_protein, peptide.ends_protein,
                                 visit);
    }
    const Alphabet& alphabet = space_.alphabet;
    const std::span<Symbol> symbols = sums_.symbolsAround(peptide.residues);
    const Symbol before = std::exchange(
        symbols.front(),
        alphabet.nTerminus(peptide.residues.front(), peptide.starts_protein).standard);
    const Symbol after = std::exchange(
        symbols.back(), alphabet.cTerminus(peptide.residues.back(), peptide.ends_protein).standard);
    visit(std::span<const Symbol>(symbols), peptide.mass);
    symbols.front() = before;
    symbols.back() = after;
    return true;
  }

 private:
  /// So that the sums stay in the cache, however long a chain is.
  static constexpr std::size_t kStartsPerStretch = 2048;

  template <typename Wants, typename Visit>
  std::uint64_t walkChain(std::string_view chain, Wants& wants, Visit& visit) {
    const auto chain_place = static_cast<Place>(chain.data() - space_.database.residues().data());
    const std::size_t most_modified = space_.form_limits.max_variable_modifications;
    std::uint64_t unknown = 0;
    std::size_t origin = 0;
    std::size_t covered = 0;
    digester_.digest(chain, [&](const Digester::Start& start) {
      if (start.ends.back() > covered) {
        origin = start.begin;
        covered = std::min(chain.size(), origin + kStartsPerStretch + space_.digestion.max_length);
        sums_.cover(chain.substr(origin, covered - origin), covered == chain.size());
      }
      const ChainSums::Totals head = sums_.head(start.begin - origin, start.is_protein_terminus);
      const auto peptideUpTo = [&](std::size_t end) {
        const ChainSums::Totals whole = head + sums_.tail(end - origin);
        return Occurrence{{&chain[start.begin], end - start.begin},
                          chain_place + start.begin,
                          start.is_protein_terminus,
                          end == chain.size(),
                          whole.mass,
                          std::min<std::size_t>(whole.variable_sites, most_modified)};
      };
      // Which are wanted can be a coin toss, so they are gathered without a branch.
      std::size_t wanted = 0;
      for (const Digester::Position end : start.ends) {
        if ((head + sums_.tail(end - origin)).unknown_masses > 0) {
          ++unknown;
          continue;
        }
        wanted_ends_[wanted] = end;
        wanted += static_cast<std::size_t>(wants(peptideUpTo(end)));
      }
      for (std::size_t i = 0; i < wanted; ++i) visit(peptideUpTo(wanted_ends_[i]));
    });
    return unknown;
  }

  const SearchSpace& space_;
  Digester digester_;
  ChainSums sums_;
  FormGenerator generator_;
  std::vector<Digester::Position> wanted_ends_;
};

}  // namespace prefilter
