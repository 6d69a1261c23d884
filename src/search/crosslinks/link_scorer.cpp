#include "search/crosslinks/link_scorer.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "search/crosslinks/priors.h"

namespace prefilter {
namespace {

// Ions come in runs: the odds that one shows rise or fall by this with the one before it.
constexpr float kRunOdds = 2;
// Of a whole peptide with one given stub.
constexpr float kStubbedPeptidePresence = 0.5F;

/// The likelihood of what is seen of an ion if the peptide is right, against that if it is wrong.
float likelihoodRatio(float presence, float odds) { return 1 - presence + presence * odds; }

float presenceAfter(float presence, bool last_was_seen) {
  const float seen = last_was_seen ? presence * kRunOdds : presence / kRunOdds;
  return seen / (seen + 1 - presence);
}

LinkerEnd otherEnd(LinkerEnd end) { return end == LinkerEnd::kA ? LinkerEnd::kB : LinkerEnd::kA; }

bool liesBefore(std::optional<std::uint8_t> site, std::size_t bond) { return site && *site < bond; }

}  // namespace

void LinkScorer::setPeptide(std::uint32_t row) {
  const Alphabet& alphabet = peptides_.space().alphabet;
  const std::span<const Symbol> symbols = peptides_[row].symbols;
  daltons_before_.clear();
  Mass sum = 0;
  for (const Symbol symbol : symbols)
    daltons_before_.push_back(toDaltons(sum += alphabet.mass(symbol)));
  // The C-terminus goes with the last residue.
  daltons_before_.erase(daltons_before_.end() - 2);
}

void LinkScorer::listSites(std::uint32_t row, LinkerEnd end, std::vector<Site>& sites) const {
  const Peptide peptide = peptides_[row];
  sites.clear();
  for (std::size_t site = 0; site < peptide.length(); ++site) {
    const float prior = peptides_.sitePrior(peptide.symbols, peptides_.traits(row), site, end);
    if (prior > link_priors::kImpossible) sites.push_back({static_cast<std::uint8_t>(site), prior});
  }
}

template <typename Visit>
void LinkScorer::forEachIon(std::size_t bond, const Load& load, bool link_is_before,
                            bool mono_is_before, Visit visit) const {
  for (const FragmentEvidence::Series& series : evidence_.series()) {
    const bool is_before = holdsNTerminus(series.type);
    const double daltons =
        series.offset + (mono_is_before == is_before ? load.mono_link : 0) +
        (is_before ? daltons_before_[bond] : daltons_before_.back() - daltons_before_[bond]);
    const auto visitAt = [&](double extra, IonLoad ion_load) {
      visit(evidence_.find(daltons + extra, ion_load), series, ion_load);
    };
    if (!load.end || link_is_before != is_before) {
      visitAt(0, IonLoad::kPlain);
    } else if (load.is_loop) {
      visitAt(load.link, IonLoad::kPlain);
    } else {
      visitAt(load.link, IonLoad::kPartner);
      for (const double stub : peptides_.linker().stubs) visitAt(stub, IonLoad::kStub);
    }
  }
}

float LinkScorer::bondEvidence(std::size_t bond, const Load& load, bool link_is_before,
                               bool mono_is_before, const PeakSet& taken) const {
  double ratio = 1;
  forEachIon(bond, load, link_is_before, mono_is_before,
             [&](FragmentEvidence::Found found, const auto& series, IonLoad ion_load) {
               if (found.odds > 0 && taken[found.peak]) return;
               ratio *=
                   likelihoodRatio(series.presence[static_cast<std::size_t>(ion_load)], found.odds);
             });
  return static_cast<float>(std::log(ratio));
}

void LinkScorer::sumBonds(const Load& load, bool link_is_before, bool mono_is_before,
                          const PeakSet& taken) {
  std::vector<float>& sums = sums_[link_is_before ? 1 : 0][mono_is_before ? 1 : 0];
  sums.assign(1, 0);
  for (std::size_t bond = 1; bond + 1 < daltons_before_.size(); ++bond) {
    sums.push_back(sums.back() + bondEvidence(bond, load, link_is_before, mono_is_before, taken));
  }
}

void LinkScorer::chooseSites(std::uint32_t row, const Load& load) {
  // What is absent counts as lying after the last bond.
  link_sites_.assign(1, {static_cast<std::uint8_t>(peptides_[row].length() - 1), 0});
  other_sites_ = link_sites_;
  if (load.hasMonoLink()) listSites(row, LinkerEnd::kA, other_sites_);
  if (!load.end) return;
  listSites(row, *load.end, link_sites_);
  if (load.is_loop) listSites(row, otherEnd(*load.end), other_sites_);
  if (!load.hasMonoLink()) return;
  // A peptide with both, and either on a minor site, is too rare to be worth the search.
  const auto isMinor = [](Site site) { return site.prior < 0; };
  std::erase_if(link_sites_, isMinor);
  std::erase_if(other_sites_, isMinor);
}

float LinkScorer::sumWithSites(const Load& load, Site link, Site other) const {
  // Over the bonds that lie between two residues.
  const auto sum = [&](bool link_is_before, bool mono_is_before, std::size_t from, std::size_t to) {
    const std::vector<float>& sums = sums_[link_is_before ? 1 : 0][mono_is_before ? 1 : 0];
    return from == to ? 0 : sums[to] - sums[from];
  };
  const auto [low, high] = std::minmax(link.residue, other.residue);
  const bool link_is_first = link.residue < other.residue;
  // A loop holds together whatever bond breaks within it.
  return link.prior + other.prior + sum(false, false, 0, low) +
         (load.is_loop ? 0 : sum(link_is_first, !link_is_first, low, high)) +
         sum(load.end.has_value(), load.hasMonoLink(), high, daltons_before_.size() - 2);
}

std::optional<LinkedPeptide> LinkScorer::place(std::uint32_t row, const Load& load,
                                               const PeakSet& taken) {
  chooseSites(row, load);
  if (link_sites_.empty() || other_sites_.empty()) return std::nullopt;
  setPeptide(row);
  sumBonds(load, false, false, taken);
  if (load.end) sumBonds(load, true, false, taken);
  if (load.hasMonoLink()) sumBonds(load, false, true, taken);
  if (load.end && load.hasMonoLink()) sumBonds(load, true, true, taken);

  const bool needs_two_residues = load.is_loop || (load.end && load.hasMonoLink());
  std::optional<std::pair<Site, Site>> best;
  float best_sum = link_priors::kImpossible;
  for (const Site link : link_sites_) {
    for (const Site other : other_sites_) {
      const float sum = sumWithSites(load, link, other);
      if (sum <= best_sum || (needs_two_residues && link.residue == other.residue)) continue;
      best_sum = sum;
      best = {link, other};
    }
  }
  if (!best) return std::nullopt;

  const auto [link, other] = *best;
  LinkedPeptide peptide{.row = row,
                        .score = peptides_.traits(row).prior() + link.prior + other.prior};
  if (load.end) peptide.site = link.residue;
  if (load.is_loop)
    std::tie(peptide.site, peptide.loop_site) = std::minmax(link.residue, other.residue);
  if (load.hasMonoLink()) peptide.mono_site = other.residue;
  return peptide;
}

void LinkScorer::count(LinkedPeptide& peptide, const Load& load, PeakSet& taken,
                       std::vector<LinkIon>* ions) {
  setPeptide(peptide.row);
  const std::size_t length = daltons_before_.size() - 1;
  std::bitset<kIonTypeCount> seen_before;
  for (std::size_t bond = 1; bond < length; ++bond) {
    const bool link_is_before = liesBefore(peptide.site, bond);
    if (load.is_loop && link_is_before && !liesBefore(peptide.loop_site, bond)) continue;
    std::bitset<kIonTypeCount> seen;
    double ratio = 1;
    const auto add = [&](FragmentEvidence::Found found, const auto& series, IonLoad ion_load) {
      const auto type = static_cast<std::size_t>(series.type);
      const float presence = series.presence[static_cast<std::size_t>(ion_load)];
      seen[type] = seen[type] || found.odds > 1;
      // Nothing says whether the ion is there too, if its peak is another's.
      if (found.odds > 0 && taken[found.peak]) return;
      ratio *= likelihoodRatio(bond == 1 ? presence : presenceAfter(presence, seen_before[type]),
                               found.odds);
      if (found.odds == 0) return;
      taken[found.peak] = true;
      ++(ion_load == IonLoad::kPlain ? peptide.plain_ions : peptide.linked_ions);
      if (ions == nullptr) return;
      ions->push_back({evidence_.peaks()[found.peak], false, series.type,
                       holdsNTerminus(series.type) ? bond : length - bond, ion_load});
    };
    forEachIon(bond, load, link_is_before, liesBefore(peptide.mono_site, bond), add);
    peptide.score += static_cast<float>(std::log(ratio));
    seen_before = seen;
  }
}

float LinkScorer::stubEvidence(double peptide_daltons) const {
  float ratio = 1;
  for (const double stub : peptides_.linker().stubs) {
    ratio *= likelihoodRatio(kStubbedPeptidePresence,
                             evidence_.find(peptide_daltons + stub, IonLoad::kStub).odds);
  }
  return std::log(ratio);
}

LinkScorer::Load LinkScorer::loadOf(std::uint32_t partner, LinkerEnd end, double own_mono_link,
                                    double partners_mono_link) const {
  return {.end = end,
          .link = peptides_.linker().mass + toDaltons(peptides_[partner].mass) + partners_mono_link,
          .mono_link = own_mono_link};
}

LinkScorer::Load LinkScorer::loadIn(const LinkMatch& match, bool is_b) const {
  const LinkedPeptide& own = is_b ? match.b : match.a;
  const LinkedPeptide& partner = is_b ? match.a : match.b;
  return loadOf(partner.row, LinkerEnd::kA, match.monoLinkOn(own), match.monoLinkOn(partner));
}

std::optional<LinkMatch> LinkScorer::scoreArrangement(LinkKind kind,
                                                      std::array<std::uint32_t, 2> rows,
                                                      std::array<Load, 2> loads) {
  std::array<LinkedPeptide, 2> alone;
  std::array<PeakSet, 2> taken;
  for (std::size_t i = 0; i < 2; ++i) {
    const std::optional<LinkedPeptide> placed = place(rows[i], loads[i], {});
    if (!placed) return std::nullopt;
    count(alone[i] = *placed, loads[i], taken[i]);
  }
  // The peaks that both explain go to the stronger peptide.
  const std::size_t a = alone[1].score > alone[0].score ? 1 : 0;
  const std::size_t b = 1 - a;
  LinkMatch match{.kind = kind, .a = alone[a], .b = alone[b]};
  if ((taken[a] & taken[b]).any()) {
    match.b = place(rows[b], loads[b], taken[a]).value_or(alone[b]);
    count(match.b, loads[b], taken[a]);
  }
  match.total = match.a.score + match.b.score;
  // Two copies of one peptide have every peak in common.
  if (rows[0] == rows[1]) match.a.score = match.b.score = match.total / 2;
  for (std::size_t i = 0; i < 2 && match.isCrossLink(); ++i) {
    match.total += stubEvidence(toDaltons(peptides_[rows[i]].mass) + loads[i].mono_link);
  }
  return match;
}

std::optional<LinkMatch> LinkScorer::scorePair(std::uint32_t first, std::uint32_t second,
                                               double mono_link) {
  std::optional<LinkMatch> best;
  const auto tryWith = [&](LinkerEnd end, double first_mono_link, double second_mono_link) {
    const std::optional<LinkMatch> match =
        scoreArrangement(LinkKind::kCrossLink, {first, second},
                         {loadOf(second, end, first_mono_link, second_mono_link),
                          loadOf(first, otherEnd(end), second_mono_link, first_mono_link)});
    if (match && (!best || match->total > best->total)) best = match;
  };
  for (const LinkerEnd end : {LinkerEnd::kA, LinkerEnd::kB}) {
    tryWith(end, mono_link, 0);
    if (mono_link != 0) tryWith(end, 0, mono_link);
    if (peptides_.linker().end_a == peptides_.linker().end_b) break;
  }
  if (best) best->mono_link = mono_link;
  return best;
}

std::optional<LinkMatch> LinkScorer::scoreSingle(std::uint32_t row, LinkKind kind,
                                                 double mono_link) {
  Load load{.mono_link = mono_link};
  if (kind == LinkKind::kLoopLink) load = {LinkerEnd::kA, true, peptides_.linker().mass};
  PeakSet taken;
  std::optional<LinkedPeptide> peptide = place(row, load, taken);
  if (!peptide) return std::nullopt;
  count(*peptide, load, taken);
  return LinkMatch{.kind = kind, .a = *peptide, .mono_link = mono_link, .total = peptide->score};
}

std::optional<LinkMatch> LinkScorer::scoreNonCovalent(std::array<std::uint32_t, 2> rows,
                                                      std::array<Attachment, 2> attachments) {
  std::array<Load, 2> loads;
  std::ranges::transform(attachments, loads.begin(), [](Attachment attachment) {
    return attachment.is_loop ? Load{LinkerEnd::kA, true, attachment.daltons}
                              : Load{.mono_link = attachment.daltons};
  });
  return scoreArrangement(LinkKind::kNonCovalent, rows, loads);
}

float LinkScorer::evidenceOfCut(const LinkMatch& match, bool a_is_earlier) {
  // The uncut peptide breaks like a pair that is linked where its peptides meet.
  std::array uncut{match.a, match.b};
  PeakSet taken;
  for (const bool is_b : {false, true}) {
    LinkedPeptide& own = uncut[is_b ? 1 : 0];
    own.site = is_b == a_is_earlier ? 0 : peptides_[own.row].length() - 1;
    count(own, loadIn(match, is_b), taken);
  }
  float evidence = 0;
  for (const bool is_b : {false, true}) {
    const LinkedPeptide& own = is_b ? match.b : match.a;
    setPeptide(own.row);
    for (std::size_t bond = 1; bond < peptides_[own.row].length(); ++bond) {
      const bool link_is_before = liesBefore(own.site, bond);
      if (link_is_before == liesBefore(uncut[is_b ? 1 : 0].site, bond)) continue;
      evidence += bondEvidence(bond, loadIn(match, is_b), link_is_before,
                               liesBefore(own.mono_site, bond), taken);
    }
  }
  return evidence;
}

std::vector<LinkIon> LinkScorer::ionsOf(const LinkMatch& match) {
  std::vector<LinkIon> ions;
  PeakSet taken;
  for (const bool is_b : {false, true}) {
    LinkedPeptide own = is_b ? match.b : match.a;
    const std::size_t first = ions.size();
    count(own, loadIn(match, is_b), taken, &ions);
    for (const double stub : peptides_.linker().stubs) {
      const FragmentEvidence::Found found = evidence_.find(
          toDaltons(peptides_[own.row].mass) + match.monoLinkOn(own) + stub, IonLoad::kStub);
      if (found.odds > 0)
        ions.push_back({.peak = evidence_.peaks()[found.peak], .load = IonLoad::kStub});
    }
    for (LinkIon& ion : std::span(ions).subspan(first)) ion.is_of_b = is_b;
  }
  return ions;
}

}  // namespace prefilter
