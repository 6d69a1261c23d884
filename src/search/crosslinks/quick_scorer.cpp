#include "search/crosslinks/quick_scorer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "search/crosslinks/priors.h"

namespace prefilter {
namespace {

// Narrower cells would only fill the cache.
constexpr double kNarrowestTolerance = 0.02;

float logOfMiss(const FragmentEvidence::Series& series, IonLoad load) {
  return std::log(1 - series.presence[static_cast<std::size_t>(load)]);
}

}  // namespace

QuickScorer::QuickScorer(const LinkablePeptides& peptides, Tolerance fragment_tolerance)
    : peptides_(peptides),
      mass_bits_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(
                     toMass(std::max(kNarrowestTolerance, fragment_tolerance.daltonsAt(1000)))))) -
                 kFractionBits),
      has_stubs_(!peptides.linker().stubs.empty()) {
  for (std::size_t i = 0; i < inner_site_steps_.size(); ++i) {
    const auto symbol = static_cast<Symbol>(i);
    symbol_places_[i] = placeOf(peptides.space().alphabet.mass(symbol));
    inner_site_steps_[i] = static_cast<int>(kStepsPerUnit * peptides.innerSitePrior(symbol));
    last_site_steps_[i] = static_cast<int>(
        kStepsPerUnit * peptides.sitePrior(std::array{symbol, symbol, symbol}, {}, 0));
  }
}

void QuickScorer::assign(const FragmentEvidence& evidence) {
  for (Tables& tables : *tables_) {
    for (auto* table : {&tables.plain, &tables.with_stub, &tables.with_partner}) {
      std::fill_n(table->begin(), std::min(painted_cells_, kCells), 0);
    }
  }
  painted_cells_ = 0;
  cost_per_bond_ = 0;
  const auto stubs = static_cast<float>(peptides_.linker().stubs.size());
  for (const FragmentEvidence::Series& series : evidence.series()) {
    // Half of the ions hold the link.
    cost_per_bond_ -= (logOfMiss(series, IonLoad::kPlain) + logOfMiss(series, IonLoad::kPartner) +
                       stubs * logOfMiss(series, IonLoad::kStub)) /
                      2;
    for (const FragmentEvidence::Reading& reading : evidence.readings()) paint(reading, series);
  }
}

void QuickScorer::paint(const FragmentEvidence::Reading& reading,
                        const FragmentEvidence::Series& series) {
  const auto paintAt = [&](double extra, IonLoad load, std::array<std::uint8_t, kCells>& table) {
    const double residues = reading.daltons - series.offset - extra;
    if (residues < reading.tolerance) return;
    const float presence = series.presence[static_cast<std::size_t>(load)];
    const auto steps = static_cast<std::uint8_t>(
        kStepsPerUnit * std::log(1 + reading.oddsFor(load) * presence / (1 - presence)));
    const auto cellAt = [&](double daltons) {
      return static_cast<std::size_t>(daltons * kMassPerDalton) >> (mass_bits_ + kFractionBits);
    };
    const std::size_t end = cellAt(residues + reading.tolerance) + 1;
    for (std::size_t i = cellAt(residues - reading.tolerance); i < end; ++i) {
      table[i % kCells] = std::max(table[i % kCells], steps);
    }
    painted_cells_ = std::max(painted_cells_, end);
  };
  Tables& tables = (*tables_)[holdsNTerminus(series.type) ? 1 : 0];
  paintAt(0, IonLoad::kPartner, tables.with_partner);
  if (reading.oddsFor(IonLoad::kPlain) == 0) return;
  paintAt(0, IonLoad::kPlain, tables.plain);
  for (const double stub : peptides_.linker().stubs)
    paintAt(stub, IonLoad::kStub, tables.with_stub);
}

inline int QuickScorer::stepsOfSite(const Peptide& peptide, LinkablePeptides::Traits traits,
                                    std::size_t site) const {
  const bool is_last = site + 1 == peptide.length();
  if ((site == 0 && traits.starts_protein) || (is_last && traits.ends_protein)) {
    return static_cast<int>(kStepsPerUnit * peptides_.sitePrior(peptide.symbols, traits, site));
  }
  return (is_last ? last_site_steps_ : inner_site_steps_)[peptide.symbols[site + 1]];
}

inline std::array<int, 2> QuickScorer::stepsOfBond(Place prefix, Place suffix, Place beyond) const {
  const auto& [c_ions, n_ions] = *tables_;
  const auto at = [](const auto& table, Place place) { return table[place >> kFractionBits]; };
  std::array steps{at(c_ions.plain, suffix) + at(n_ions.with_partner, prefix + beyond),
                   at(n_ions.plain, prefix) + at(c_ions.with_partner, suffix + beyond)};
  if (has_stubs_) {
    steps[0] += at(n_ions.with_stub, prefix);
    steps[1] += at(c_ions.with_stub, suffix);
  }
  return steps;
}

inline float QuickScorer::scoreOf(int steps, const Peptide& peptide,
                                  LinkablePeptides::Traits traits) const {
  return static_cast<float>(steps) / kStepsPerUnit -
         cost_per_bond_ * static_cast<float>(peptide.length() - 1) + traits.prior();
}

float QuickScorer::score(const Peptide& peptide, LinkablePeptides::Traits traits,
                         Mass beyond) const {
  const Place residues = placeOf(peptide.mass - peptides_.space().alphabet.water());
  const Place partner = placeOf(beyond);
  // The best sums over the bonds so far, with the link on a residue before them and without.
  int linked = stepsOfSite(peptide, traits, 0);
  int bare = 0;
  Place prefix = symbol_places_[peptide.symbols[0]];
  for (std::size_t bond = 1; bond < peptide.length(); ++bond) {
    const Symbol symbol = peptide.symbols[bond];
    prefix += symbol_places_[symbol];
    const auto [if_before, if_after] = stepsOfBond(prefix, residues - prefix, partner);
    linked = std::max(linked, bare + inner_site_steps_[symbol]) + if_before;
    bare += if_after;
  }
  return scoreOf(std::max(linked, bare + stepsOfSite(peptide, traits, peptide.length() - 1)),
                 peptide, traits);
}

float QuickScorer::score(const Peptide& peptide, LinkablePeptides::Traits traits, Mass beyond,
                         Mass mono_link) const {
  constexpr int kNever = static_cast<int>(kStepsPerUnit * link_priors::kImpossible);
  const Place residues = placeOf(peptide.mass - peptides_.space().alphabet.water());
  const Place partner = placeOf(beyond);
  // As above, by what lies on the residues so far.
  int bare = 0;
  int linked = kNever;
  int mono_linked = kNever;
  int both = kNever;
  Place prefix = symbol_places_[peptide.symbols[0]];
  for (std::size_t site = 0;; ++site) {
    if (const int steps = stepsOfSite(peptide, traits, site); steps >= 0) {
      both = std::max(both, std::max(linked, mono_linked) + steps);
      linked = std::max(linked, bare + steps);
      mono_linked = std::max(mono_linked, bare + steps);
    }
    if (site + 1 == peptide.length()) return scoreOf(both, peptide, traits);
    prefix += symbol_places_[peptide.symbols[site + 1]];
    const auto mono_after = stepsOfBond(prefix, residues - prefix + placeOf(mono_link), partner);
    const auto mono_before = stepsOfBond(prefix + placeOf(mono_link), residues - prefix, partner);
    linked += mono_after[0];
    bare += mono_after[1];
    both += mono_before[0];
    mono_linked += mono_before[1];
  }
}

}  // namespace prefilter
