#include "search/crosslinks/linkable_peptides.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/parallel.h"
#include "peptides/peptide_description.h"
#include "peptides/proteins/decoy_pairs.h"
#include "search/crosslinks/priors.h"

namespace prefilter {
namespace {

constexpr std::size_t kRowsPerTask = 1 << 16;

/// Sets `bytes` to what the table and its traits take.
PeptideTable allPeptides(const SearchSpace& space, const HostBudget& budget, std::uint64_t& bytes) {
  // A mass, two offsets, a position and the traits.
  constexpr std::uint64_t kBytesPerRow = 40;
  const MassHistogram histogram = countPeptides(space, budget.threads());
  const PeptideCount count = histogram.count({});
  bytes = count.peptides * kBytesPerRow + count.symbols;
  // As much again while it is built, and afterwards for the engine.
  budget.require(space.database.measure().bytes() + 2 * bytes, "this cross-link search");
  return buildPeptideTable(listOccurrences(space, histogram, {}, budget.threads()),
                           budget.threads());
}

std::vector<std::uint32_t> proteinFamilies(const SearchSpace& space) {
  const auto partners = pairProteins(space.database, space.decoys);
  std::vector<std::uint32_t> families(partners.size());
  for (std::size_t i = 0; i < families.size(); ++i) {
    const std::size_t target = space.database.protein(i).is_decoy ? partners[i].value_or(i) : i;
    families[i] = static_cast<std::uint32_t>(space.database.firstWithAccessionOf(target));
  }
  return families;
}

}  // namespace

float LinkablePeptides::Traits::prior() const {
  return link_priors::kMissedCleavage * static_cast<float>(odd_cleavages) +
         link_priors::kVariableModification * static_cast<float>(variable_modifications);
}

LinkablePeptides::LinkablePeptides(const SearchSpace& space, const CrosslinkOptions& options,
                                   const HostBudget& budget)
    : space_(space),
      linker_(options.linker),
      residue_priors_{residuePriors(linker_.end_a, options.minor_sites),
                      residuePriors(linker_.end_b, options.minor_sites)},
      families_(proteinFamilies(space)),
      table_(allPeptides(space, budget, bytes_)) {
  traits_.resize(table_.size());
  parallelForBlocks(table_.size(), kRowsPerTask, budget.threads(),
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t i = begin; i < end; ++i) traits_[i] = traitsOf(table_[i]);
                    });
}

LinkablePeptides::BySymbol LinkablePeptides::residuePriors(const ReactiveSites& sites,
                                                           std::string_view minor) const {
  const Alphabet& alphabet = space_.alphabet;
  BySymbol priors;
  priors.fill(link_priors::kImpossible);
  const auto allow = [&](Symbol symbol, float prior) {
    // The link, not the enzyme, is then the reason for the missed cleavage.
    const int cuts = (cutsAfter(symbol) ? 1 : 0) + (cutsBefore(symbol) ? 1 : 0);
    priors[symbol] = prior - static_cast<float>(cuts) * link_priors::kMissedCleavage;
  };
  const auto allowResidue = [&](char letter, float prior, bool if_modified) {
    if (!alphabet.hasMass(letter)) return;
    const auto allowIfFree = [&](Symbol symbol) {
      if (if_modified || alphabet.isReactive(symbol)) allow(symbol, prior);
    };
    for (const Channel& channel : alphabet.channels()) {
      const SiteChoices& choices = channel.residues[letterIndex(letter)];
      allowIfFree(choices.standard);
      std::ranges::for_each(choices.variable(), allowIfFree);
    }
  };
  if (sites.residues.find('K') != std::string::npos) {
    for (const char letter : minor) allowResidue(letter, link_priors::kMinorSite, false);
  }
  for (const char letter : sites.residues) allowResidue(letter, 0, false);
  for (char letter = 'A'; sites.any && letter <= 'Z'; ++letter) allowResidue(letter, 0, true);
  return priors;
}

bool LinkablePeptides::cutsAfter(Symbol symbol) const {
  const std::array bond{'G', space_.alphabet.letter(symbol), 'G'};
  return space_.digestion.specificity != Specificity::kNone &&
         space_.chemistry.cleavage.cutsBefore(&bond[2]);
}

bool LinkablePeptides::cutsBefore(Symbol symbol) const {
  const std::array bond{'G', 'G', space_.alphabet.letter(symbol)};
  return space_.digestion.specificity != Specificity::kNone &&
         space_.chemistry.cleavage.cutsBefore(&bond[2]);
}

bool LinkablePeptides::isInDecoy(Position position) const {
  return space_.database.protein(space_.database.proteinAt(position)).is_decoy;
}

bool LinkablePeptides::startsProtein(Position position) const {
  return space_.digestion.startsProtein(&space_.database.residues()[position]);
}

bool LinkablePeptides::endsProtein(Position position, std::size_t length) const {
  return space_.database.residues()[position + length] == kChainEnd;
}

std::uint32_t LinkablePeptides::rowOf(const Peptide& peptide) const {
  const RowRange rows = table_.rowsWithin({peptide.mass, peptide.mass});
  for (std::uint32_t row = rows.begin; row < rows.end; ++row) {
    if (std::ranges::equal(table_[row].symbols, peptide.symbols)) return row;
  }
  throw std::logic_error("a candidate is not among the peptides");
}

std::uint8_t LinkablePeptides::oddCleavages(const Peptide& peptide) const {
  if (space_.digestion.specificity == Specificity::kNone) return 0;
  const char* const first = &space_.database.residues()[peptide.positions.front()];
  int count = 0;
  for (std::size_t i = 0; i <= peptide.length(); ++i) {
    const char* const after = first + i;
    if (after[-1] == kChainEnd || after[0] == kChainEnd) continue;
    const bool is_end = i == 0 || i == peptide.length();
    count += is_end == (*after == 'P') && space_.chemistry.cleavage.cutsBefore(after) ? 1 : 0;
  }
  return static_cast<std::uint8_t>(std::min(count, kLongestPeptide));
}

LinkablePeptides::Traits LinkablePeptides::traitsOf(const Peptide& peptide) const {
  const auto isVariable = [&](Symbol symbol) { return space_.alphabet.isOccasional(symbol); };
  const ProteinDatabase& database = space_.database;
  const bool is_shared = peptide.positions.size() > 1;
  const Position spelled =
      is_shared ? spellingOf(peptide, database).residues.data() - database.residues().data()
                : peptide.positions.front();
  Traits traits{familyOf(database.proteinAt(spelled)),
                oddCleavages(peptide),
                static_cast<std::uint8_t>(std::ranges::count_if(peptide.symbols, isVariable)),
                false,
                false,
                false};
  for (const Position position : peptide.positions) {
    if (is_shared && isInDecoy(position) != isInDecoy(spelled)) continue;
    traits.starts_protein |= startsProtein(position);
    traits.ends_protein |= endsProtein(position, peptide.length());
  }
  int sites = 0;
  for (std::size_t site = 0; site < peptide.length(); ++site) {
    sites += sitePrior(peptide.symbols, traits, site) >= 0 ? 1 : 0;
  }
  traits.has_two_sites = sites >= 2;
  return traits;
}

bool LinkablePeptides::takesTerminus(std::span<const Symbol> symbols, Traits traits,
                                     std::size_t site, LinkerEnd end) const {
  const ReactiveSites& sites = end == LinkerEnd::kA ? linker_.end_a : linker_.end_b;
  return (site == 0 && traits.starts_protein && sites.n_terminus &&
          space_.alphabet.isReactive(symbols.front())) ||
         (site + 3 == symbols.size() && traits.ends_protein && sites.c_terminus &&
          space_.alphabet.isReactive(symbols.back()));
}

float LinkablePeptides::sitePrior(std::span<const Symbol> symbols, Traits traits, std::size_t site,
                                  LinkerEnd end) const {
  const Symbol symbol = symbols[site + 1];
  float prior = residue_priors_[static_cast<std::size_t>(end)][symbol];
  // An enzyme does not cut at a linked residue.
  if (prior > link_priors::kImpossible && site == 0 && cutsBefore(symbol)) {
    if (!traits.starts_protein) return link_priors::kImpossible;
    prior += link_priors::kMissedCleavage;
  }
  if (prior > link_priors::kImpossible && cutsAfter(symbol)) {
    const bool is_last = site + 3 == symbols.size();
    if (is_last && !traits.ends_protein) return link_priors::kImpossible;
    const std::array bond{'G', space_.alphabet.letter(symbol),
                          space_.alphabet.letter(symbols[site + 2])};
    const bool blocks_cut =
        !is_last && bond[2] != 'P' && space_.chemistry.cleavage.cutsBefore(&bond[2]);
    if (!blocks_cut) prior += link_priors::kMissedCleavage;
  }
  return takesTerminus(symbols, traits, site, end) ? std::max(prior, 0.0F) : prior;
}

bool LinkablePeptides::isTerminalSite(std::size_t row, std::size_t site) const {
  const std::span<const Symbol> symbols = table_[row].symbols;
  return std::ranges::any_of(std::array{LinkerEnd::kA, LinkerEnd::kB}, [&](LinkerEnd end) {
    return takesTerminus(symbols, traits_[row], site, end) &&
           residue_priors_[static_cast<std::size_t>(end)][symbols[site + 1]] < 0;
  });
}

void LinkablePeptides::listOrigins(const LinkedPeptide& linked,
                                   std::vector<Origin>& origins) const {
  const Peptide peptide = table_[linked.row];
  const bool is_decoy = spellingOf(peptide, space_.database).is_decoy;
  origins.clear();
  float best = std::numeric_limits<float>::lowest();
  for (const Position position : peptide.positions) {
    if (isInDecoy(position) != is_decoy) continue;
    Traits traits = traits_[linked.row];
    traits.starts_protein = startsProtein(position);
    traits.ends_protein = endsProtein(position, peptide.length());
    float prior = 0;
    for (const auto site : {linked.site, linked.loop_site, linked.mono_site})
      prior += site ? sitePrior(peptide.symbols, traits, *site) : 0;
    if (prior < best) continue;
    if (prior > best) origins.clear();
    best = prior;
    origins.push_back({familyOf(space_.database.proteinAt(position)), position});
  }
  std::ranges::sort(origins);
}

float LinkablePeptides::familyPrior(std::uint32_t family) const {
  const ProteinDatabase& database = space_.database;
  // With its decoy.
  const auto own = static_cast<float>(2 * (database.sequence(family).size() + 1));
  return std::log1p(static_cast<float>(database.residues().size()) / own);
}

}  // namespace prefilter
