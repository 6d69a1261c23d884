#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/big_vector.h"
#include "peptides/peptide_table.h"
#include "peptides/search_space.h"
#include "search/crosslinks/link_match.h"
#include "search/crosslinks/linker.h"
#include "search/host_budget.h"

namespace prefilter {

enum class LinkerEnd { kA, kB };

/// All peptides by mass, for looking up partners, and where a linker can sit on each.
class LinkablePeptides {
 public:
  /// What the partner scan needs of a peptide, so that it never has to read the proteins.
  struct Traits {
    /// That of the protein that spells it.
    std::uint32_t family;
    /// Missed cleavages, and cuts before proline.
    std::uint8_t odd_cleavages;
    std::uint8_t variable_modifications;
    bool starts_protein : 1;
    bool ends_protein : 1;
    /// Whether it has room for a mono-link beside a cross-link. Minor sites do not count.
    bool has_two_sites : 1;

    [[nodiscard]] float prior() const;
  };

  /// Where a peptide starts in the database.
  struct Origin {
    std::uint32_t family;
    Position position;

    auto operator<=>(const Origin&) const = default;
  };

  /// Throws InvalidOption if the peptides do not fit the budget.
  LinkablePeptides(const SearchSpace& space, const CrosslinkOptions& options,
                   const HostBudget& budget);

  [[nodiscard]] const SearchSpace& space() const { return space_; }
  [[nodiscard]] const Linker& linker() const { return linker_; }
  [[nodiscard]] const PeptideTable& table() const { return table_; }
  [[nodiscard]] Peptide operator[](std::size_t row) const { return table_[row]; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  /// Of a peptide from another table of the same search space.
  [[nodiscard]] std::uint32_t rowOf(const Peptide& peptide) const;

  [[nodiscard]] Traits traits(std::size_t row) const { return traits_[row]; }
  [[nodiscard]] Traits traitsOf(const Peptide& peptide) const;

  /// For a link on a residue, with link_priors::kImpossible where there can be none.
  [[nodiscard]] float sitePrior(std::span<const Symbol> symbols, Traits traits, std::size_t site,
                                LinkerEnd end) const;
  /// With whichever end suits it better.
  [[nodiscard]] float sitePrior(std::span<const Symbol> symbols, Traits traits,
                                std::size_t site) const {
    if (site > 0 && site + 3 < symbols.size()) return innerSitePrior(symbols[site + 1]);
    return std::max(sitePrior(symbols, traits, site, LinkerEnd::kA),
                    sitePrior(symbols, traits, site, LinkerEnd::kB));
  }
  [[nodiscard]] float innerSitePrior(Symbol symbol) const {
    return std::max(residue_priors_[0][symbol], residue_priors_[1][symbol]);
  }
  /// Whether a link at this site is on the protein's N- or C-terminus rather than a side chain.
  [[nodiscard]] bool isTerminalSite(std::size_t row, std::size_t site) const;

  /// A target and its decoy are one family.
  [[nodiscard]] std::uint32_t familyOf(std::size_t protein) const { return families_[protein]; }
  /// Sets `origins` to the occurrences that suit the peptide's link, ascending and at least one.
  /// A link that needs a protein's terminus leaves out the others. If a target has the peptide, its
  /// decoys do not count: a chance peptide of another protein would pass for one within theirs.
  void listOrigins(const LinkedPeptide& linked, std::vector<Origin>& origins) const;
  /// What a partner gains by coming from the same protein: about half of all links do, and the
  /// protein has only a small share of all peptides.
  [[nodiscard]] float familyPrior(std::uint32_t family) const;

 private:
  using BySymbol = std::array<float, std::tuple_size_v<SymbolMasses>>;

  [[nodiscard]] BySymbol residuePriors(const ReactiveSites& sites, std::string_view minor) const;
  [[nodiscard]] bool cutsAfter(Symbol symbol) const;
  [[nodiscard]] bool cutsBefore(Symbol symbol) const;
  [[nodiscard]] bool isInDecoy(Position position) const;
  [[nodiscard]] bool startsProtein(Position position) const;
  [[nodiscard]] bool endsProtein(Position position, std::size_t length) const;
  [[nodiscard]] std::uint8_t oddCleavages(const Peptide& peptide) const;
  [[nodiscard]] bool takesTerminus(std::span<const Symbol> symbols, Traits traits, std::size_t site,
                                   LinkerEnd end) const;

  const SearchSpace& space_;
  Linker linker_;
  std::array<BySymbol, 2> residue_priors_;
  std::vector<std::uint32_t> families_;
  std::uint64_t bytes_ = 0;
  PeptideTable table_;
  BigVector<Traits> traits_;
};

}  // namespace prefilter
