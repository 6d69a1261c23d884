#include "crosslinks/quick_scorer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "crosslinks/priors.h"

namespace prefilter {
namespace {

// Narrower cells would only fill the cache.
constexpr double kNarrowestTolerance = 0.01;

float logOfMiss(const FragmentEvidence::Series& series, IonLoad load) {
  return std::log(1 - series.presence[static_cast<std::size_t>(load)]);
}

}  // namespace

QuickScorer::QuickScorer(const LinkablePeptides& peptides, Tolerance fragment_tolerance)
    : peptides_(peptides),
      cell_bits_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(
          toMass(std::max(kNarrowestTolerance, fragment_tolerance.daltonsAt(1000))))))) {
  for (std::size_t i = 0; i < inner_site_steps_.size(); ++i) {
    const auto symbol = static_cast<Symbol>(i);
    inner_site_steps_[i] = static_cast<int>(kStepsPerUnit * peptides.innerSitePrior(symbol));
    last_site_steps_[i] = static_cast<int>(
        kStepsPerUnit * peptides.sitePrior(std::array{symbol, symbol, symbol}, {}, 0));
  }
}

void QuickScorer::assign(const FragmentEvidence& evidence) {
  // An ion may weigh less than its residues, as an a ion does.
  constexpr double kMargin = 50;
  const double heaviest = evidence.readings().empty() ? 0 : evidence.readings().back().daltons;
  last_cell_ = static_cast<std::size_t>(toMass(heaviest + kMargin)) >> cell_bits_;
  for (Tables* tables : {&n_terminal_, &c_terminal_}) {
    tables->plain_and_stub.assign(last_cell_ + 1, {});
    tables->with_partner.assign(last_cell_ + 1, 0);
  }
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
  const auto paintAt = [&](double extra, IonLoad load, auto cell) {
    const double residues = reading.daltons - series.offset - extra;
    if (residues < reading.tolerance) return;
    const float presence = series.presence[static_cast<std::size_t>(load)];
    const auto steps = static_cast<std::uint8_t>(
        kStepsPerUnit * std::log(1 + reading.oddsFor(load) * presence / (1 - presence)));
    const auto cellAt = [&](double daltons) {
      return cellOf(static_cast<Mass>(daltons * kMassPerDalton));
    };
    const std::size_t end = std::min(cellAt(residues + reading.tolerance) + 1, last_cell_);
    for (std::size_t i = cellAt(residues - reading.tolerance); i < end; ++i) {
      *cell(i) = std::max(*cell(i), steps);
    }
  };
  Tables& tables = holdsNTerminus(series.type) ? n_terminal_ : c_terminal_;
  paintAt(0, IonLoad::kPartner, [&](std::size_t i) { return &tables.with_partner[i]; });
  if (reading.oddsFor(IonLoad::kPlain) == 0) return;
  paintAt(0, IonLoad::kPlain, [&](std::size_t i) { return &tables.plain_and_stub[i].front(); });
  for (const double stub : peptides_.linker().stubs) {
    paintAt(stub, IonLoad::kStub, [&](std::size_t i) { return &tables.plain_and_stub[i].back(); });
  }
}

inline int QuickScorer::stepsOfSite(const Peptide& peptide, LinkablePeptides::Traits traits,
                                    std::size_t site) const {
  const bool is_last = site + 1 == peptide.length();
  if ((site == 0 && traits.starts_protein) || (is_last && traits.ends_protein)) {
    return static_cast<int>(kStepsPerUnit * peptides_.sitePrior(peptide.symbols, traits, site));
  }
  return (is_last ? last_site_steps_ : inner_site_steps_)[peptide.symbols[site + 1]];
}

inline std::array<int, 2> QuickScorer::stepsOfBond(Mass prefix, Mass suffix, Mass beyond) const {
  const auto [n_plain, n_stub] = n_terminal_.plain_and_stub[cellOf(prefix)];
  const auto [c_plain, c_stub] = c_terminal_.plain_and_stub[cellOf(suffix)];
  return {c_plain + n_stub + n_terminal_.with_partner[cellOf(prefix + beyond)],
          n_plain + c_stub + c_terminal_.with_partner[cellOf(suffix + beyond)]};
}

inline float QuickScorer::scoreOf(int steps, const Peptide& peptide,
                                  LinkablePeptides::Traits traits) const {
  return static_cast<float>(steps) / kStepsPerUnit -
         cost_per_bond_ * static_cast<float>(peptide.length() - 1) + traits.prior();
}

float QuickScorer::score(const Peptide& peptide, LinkablePeptides::Traits traits,
                         Mass beyond) const {
  const Alphabet& alphabet = peptides_.space().alphabet;
  const Mass residues = peptide.mass - alphabet.water();
  // The best sums over the bonds so far, with the link on a residue before them and without.
  int linked = stepsOfSite(peptide, traits, 0);
  int bare = 0;
  Mass prefix = alphabet.mass(peptide.symbols[0]);
  for (std::size_t bond = 1; bond < peptide.length(); ++bond) {
    const Symbol symbol = peptide.symbols[bond];
    prefix += alphabet.mass(symbol);
    const auto [if_before, if_after] = stepsOfBond(prefix, residues - prefix, beyond);
    linked = std::max(linked, bare + inner_site_steps_[symbol]) + if_before;
    bare += if_after;
  }
  return scoreOf(std::max(linked, bare + stepsOfSite(peptide, traits, peptide.length() - 1)),
                 peptide, traits);
}

float QuickScorer::score(const Peptide& peptide, LinkablePeptides::Traits traits, Mass beyond,
                         Mass mono_link) const {
  constexpr int kNever = static_cast<int>(kStepsPerUnit * link_priors::kImpossible);
  const Alphabet& alphabet = peptides_.space().alphabet;
  const Mass residues = peptide.mass - alphabet.water();
  // As above, by what lies on the residues so far.
  int bare = 0;
  int linked = kNever;
  int mono_linked = kNever;
  int both = kNever;
  Mass prefix = alphabet.mass(peptide.symbols[0]);
  for (std::size_t site = 0;; ++site) {
    if (const int steps = stepsOfSite(peptide, traits, site); steps >= 0) {
      both = std::max(both, std::max(linked, mono_linked) + steps);
      linked = std::max(linked, bare + steps);
      mono_linked = std::max(mono_linked, bare + steps);
    }
    if (site + 1 == peptide.length()) return scoreOf(both, peptide, traits);
    prefix += alphabet.mass(peptide.symbols[site + 1]);
    const auto mono_after = stepsOfBond(prefix, residues - prefix + mono_link, beyond);
    const auto mono_before = stepsOfBond(prefix + mono_link, residues - prefix, beyond);
    linked += mono_after[0];
    bare += mono_after[1];
    both += mono_before[0];
    mono_linked += mono_before[1];
  }
}

}  // namespace prefilter
