#include "search/crosslinks/pairing.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "search/crosslinks/priors.h"

namespace prefilter {
namespace {

// It must not depend on -report:top_hits, so that a short list is the start of a longer one.
constexpr std::size_t kExactPairs = 48;
// The best cross-link may have moved a residue from one of the true peptides to the other.
constexpr std::size_t kPairsTriedAsNonCovalent = 4;
// What finding a window of partners costs, in partners.
constexpr std::size_t kCostOfWindow = 16;
// Only a peptide without a site scores less.
constexpr float kLeastScore = link_priors::kImpossible / 2;

float inLog10(float natural) { return natural / std::numbers::ln10_v<float>; }

/// The peptides lie all over a large table and database, so all are asked for before the first is
/// needed.
void prefetch(std::span<const Peptide> peptides, const ProteinDatabase& database) {
  for (const Peptide& peptide : peptides) {
    __builtin_prefetch(peptide.symbols.data());
    __builtin_prefetch(peptide.positions.data());
  }
  for (const Peptide& peptide : peptides)
    __builtin_prefetch(&database.residues()[peptide.positions.front()]);
}

std::vector<Attachment> attachmentsOf(const Linker& linker) {
  std::vector<Attachment> all{{}, {linker.mass, true, 1}};
  for (const double mono_link : linker.mono_links) {
    all.push_back({mono_link, false, 1});
    // A mono-link beside a loop-link shifts the outer ions as a heavier loop would.
    all.push_back({linker.mass + mono_link, true, 2});
  }
  // A mono-link that has lost its water, which some linkers list themselves.
  if (linker.mass != 0 && std::ranges::count(linker.mono_links, linker.mass) == 0)
    all.push_back({linker.mass, false, 1});
  return all;
}

}  // namespace

Pairing::Pairing(const LinkablePeptides& peptides, const Settings& settings,
                 const CrosslinkOptions& options)
    : peptides_(peptides),
      settings_(settings),
      options_(options),
      evidence_(peptides.space().chemistry, settings.fragment, options.linker.stubs.size()),
      quick_(peptides, settings.fragment.tolerance),
      exact_(peptides, evidence_),
      attachments_(attachmentsOf(options.linker)) {}

std::vector<LinkMatch> Pairing::explain(const PreparedSpectrum& spectrum,
                                        std::span<const Peptide> first_peptides) {
  if (first_peptides.empty()) return {};
  prefetch(first_peptides, peptides_.space().database);
  setSpectrum(spectrum);
  quick_.assign(evidence_);
  matches_.clear();
  for (const Peptide& peptide : first_peptides) trySingles(peptide);

  listLeads(first_peptides);
  pairs_.clear();
  threshold_ = kLeastScore;
  // Most leads are never tried, so they are not sorted.
  const auto order = [](const Lead& lead) {
    return std::tuple(lead.score, lead.first, lead.precursor, lead.own_mono_link,
                      lead.partners_mono_link);
  };
  std::ranges::make_heap(leads_, {}, order);
  for (std::size_t work = 0; !leads_.empty() && work < options_.partners; leads_.pop_back()) {
    std::ranges::pop_heap(leads_, {}, order);
    work += kCostOfWindow + tryPartners(leads_.back(), first_peptides[leads_.back().first]);
  }
  keepBestPairs();
  for (const Pair& pair : pairs_) {
    add(exact_.scorePair(pair.rows[0], pair.rows[1], pair.mono_link), precursors_[pair.precursor]);
  }
  return ranked();
}

std::vector<LinkIon> Pairing::ionsOf(const PreparedSpectrum& spectrum, const LinkMatch& match) {
  setSpectrum(spectrum);
  return exact_.ionsOf(match);
}

void Pairing::setSpectrum(const PreparedSpectrum& spectrum) {
  const PrecursorOptions& options = settings_.precursor;
  precursors_.clear();
  const auto addCharge = [&](int charge) {
    const double observed = (spectrum.precursor_mz - kProtonDaltons) * charge;
    for (const int error : options.isotope_errors) {
      precursors_.push_back({charge, error, observed - error * kIsotopeDaltons,
                             options.tolerance.daltonsAt(observed)});
    }
  };
  std::ranges::for_each(spectrum.charges, addCharge);
  for (int z = options.min_charge; spectrum.charges.empty() && z <= options.max_charge; ++z) {
    addCharge(z);
  }
  // The scorers' tables grow with the mass, and a file may state any precursor.
  const double heaviest_pair =
      2 * toDaltons(peptides_.table().masses.back()) + options_.linker.mass;
  const Precursor& last = precursors_.back();
  evidence_.assign(spectrum, last.charge, std::min(last.daltons, heaviest_pair));
}

void Pairing::trySingles(const Peptide& peptide) {
  const auto tryAs = [&](LinkKind kind, double added) {
    for (const Precursor& precursor : precursors_) {
      if (std::abs(precursor.daltons - added - toDaltons(peptide.mass)) > precursor.tolerance)
        continue;
      add(exact_.scoreSingle(peptides_.rowOf(peptide), kind,
                             kind == LinkKind::kMonoLink ? added : 0),
          precursor);
    }
  };
  tryAs(LinkKind::kLinear, 0);
  for (const double mono_link : options_.linker.mono_links) tryAs(LinkKind::kMonoLink, mono_link);
  tryAs(LinkKind::kLoopLink, options_.linker.mass);
}

void Pairing::listLeads(std::span<const Peptide> first_peptides) {
  const double lightest_rest = toDaltons(peptides_.table().masses.front()) + options_.linker.mass;
  leads_.clear();
  for (std::uint32_t first = 0; first < first_peptides.size(); ++first) {
    const Peptide& peptide = first_peptides[first];
    const LinkablePeptides::Traits traits = peptides_.traitsOf(peptide);
    for (std::uint32_t i = 0; i < precursors_.size(); ++i) {
      const Precursor& precursor = precursors_[i];
      const auto addLead = [&](float quick_score, double own_mono_link, double partners_mono_link) {
        const double own = toDaltons(peptide.mass) + own_mono_link;
        const double rest = precursor.daltons - own;
        if (quick_score < kLeastScore ||
            rest - partners_mono_link + precursor.tolerance < lightest_rest)
          return;
        const float score = quick_score + link_priors::ofIsotopeError(precursor.isotope_error) +
                            exact_.stubEvidence(own) +
                            exact_.stubEvidence(rest - options_.linker.mass);
        leads_.push_back({score, first, i, own_mono_link, partners_mono_link});
      };
      const Mass rest = toMass(precursor.daltons) - peptide.mass;
      const float score = quick_.score(peptide, traits, rest);
      addLead(score, 0, 0);
      for (const double mono_link : options_.linker.mono_links) {
        addLead(score + link_priors::kExtraMonoLink, 0, mono_link);
        if (!traits.has_two_sites) continue;
        const Mass mono = toMass(mono_link);
        addLead(quick_.score(peptide, traits, rest - mono, mono) + link_priors::kExtraMonoLink,
                mono_link, 0);
      }
    }
  }
}

std::size_t Pairing::tryPartners(const Lead& lead, const Peptide& first) {
  const Precursor& precursor = precursors_[lead.precursor];
  const double mono_link = lead.own_mono_link + lead.partners_mono_link;
  const double known = toDaltons(first.mass) + options_.linker.mass + mono_link;
  const RowRange rows = peptides_.table().rowsWithin(precursor.rangeLess(known));
  if (rows.begin == rows.end) return 0;

  const std::uint32_t first_row = peptides_.rowOf(first);
  const std::uint32_t family = peptides_.traits(first_row).family;
  const float family_prior = peptides_.familyPrior(family);
  const Mass mono = toMass(lead.partners_mono_link);
  const Mass beyond = toMass(known) - mono;
  std::size_t work = 0;
  for (std::uint32_t row = rows.begin; row < rows.end; ++row) {
    const LinkablePeptides::Traits traits = peptides_.traits(row);
    if (mono != 0 && !traits.has_two_sites) continue;
    work += mono == 0 ? 1 : 2;
    const Peptide partner = peptides_[row];
    float score = lead.score + (traits.family == family ? family_prior : 0) +
                  (mono == 0 ? quick_.score(partner, traits, beyond)
                             : quick_.score(partner, traits, beyond, mono));
    if (score <= threshold_) continue;
    score += link_priors::ofPrecursorError((precursor.daltons - known - toDaltons(partner.mass)) /
                                           precursor.tolerance);
    if (score <= threshold_) continue;
    pairs_.push_back(
        {score, {std::min(first_row, row), std::max(first_row, row)}, lead.precursor, mono_link});
    if (pairs_.size() == 2 * kExactPairs) keepBestPairs();
  }
  return work;
}

void Pairing::keepBestPairs() {
  // A pair is found twice if both its peptides are among the first.
  const auto identity = [](const Pair& p) { return std::tuple(p.rows, p.precursor, p.mono_link); };
  std::ranges::sort(pairs_, {}, [&](const Pair& p) { return std::pair(identity(p), -p.score); });
  pairs_.erase(std::ranges::unique(pairs_, {}, identity).begin(), pairs_.end());
  if (pairs_.size() <= kExactPairs) return;
  std::ranges::sort(pairs_, {}, [&](const Pair& p) { return std::pair(-p.score, identity(p)); });
  pairs_.resize(kExactPairs);
  threshold_ = pairs_.back().score;
}

std::optional<float> Pairing::sharedFamilyPrior() const {
  std::optional<float> prior;
  for (const Origin origin : origins_of_b_) {
    if (!std::ranges::binary_search(origins_of_a_, origin.family, {}, &Origin::family)) continue;
    prior = std::max(prior.value_or(0), peptides_.familyPrior(origin.family));
  }
  return prior;
}

void Pairing::doubtIfUncut(LinkMatch& match) {
  for (const bool a_is_earlier : {true, false}) {
    const LinkedPeptide& earlier = a_is_earlier ? match.a : match.b;
    const auto isFollowedByPartner = [&](Origin origin) {
      origin.position += peptides_[earlier.row].length();
      return std::ranges::binary_search(a_is_earlier ? origins_of_b_ : origins_of_a_, origin);
    };
    if (std::ranges::none_of(a_is_earlier ? origins_of_a_ : origins_of_b_, isFollowedByPartner))
      continue;
    const float evidence = exact_.evidenceOfCut(match, a_is_earlier);
    if (evidence <= 0) match.score = std::min(match.score, inLog10(evidence));
  }
}

void Pairing::add(std::optional<LinkMatch> scored, const Precursor& precursor) {
  if (!scored) return;
  LinkMatch& match = matches_.emplace_back(*scored);
  const bool has_two_linkers = match.isCrossLink() && match.mono_link != 0;
  complete(match, precursor, match.linkerDaltons(options_.linker),
           has_two_linkers ? link_priors::kExtraMonoLink : 0);
}

void Pairing::complete(LinkMatch& match, const Precursor& precursor, double added, float prior) {
  double daltons = toDaltons(peptides_[match.a.row].mass) + added;
  prior += link_priors::ofIsotopeError(precursor.isotope_error);
  if (!match.isSingle()) {
    daltons += toDaltons(peptides_[match.b.row].mass);
    peptides_.listOrigins(match.a, origins_of_a_);
    peptides_.listOrigins(match.b, origins_of_b_);
    const std::optional<float> family_prior = sharedFamilyPrior();
    match.is_within_protein = family_prior.has_value();
    prior += family_prior.value_or(0);
  }
  prior += link_priors::ofPrecursorError((precursor.daltons - daltons) / precursor.tolerance);
  match.charge = precursor.charge;
  match.isotope_error = precursor.isotope_error;
  match.error_ppm = static_cast<float>((precursor.daltons - daltons) / precursor.daltons * 1e6);

  // Each peptide is one of so many.
  const float choice = std::log(static_cast<float>(peptides_.table().size()));
  match.total += prior - (match.isSingle() ? choice : 2 * choice);
  // Given the rest of the match, a peptide had as many chances as there are peptides of its mass.
  const auto chancesOf = [&](const LinkedPeptide& peptide) {
    const Mass mass = peptides_[peptide.row].mass;
    const Mass width = toMass(precursor.tolerance);
    const RowRange rivals = peptides_.table().rowsWithin({mass - width, mass + width});
    return std::log(static_cast<float>(rivals.end - rivals.begin));
  };
  match.score = match.a.score = inLog10(match.a.score + prior - chancesOf(match.a));
  if (match.isSingle()) return;
  const float chances = chancesOf(match.b);
  match.b.score = inLog10(match.b.score + prior - chances);
  // Each peptide must beat chance given the other, and so must the two together.
  match.score = std::min({match.a.score, match.b.score, inLog10(match.total + choice - chances)});
  if (match.isCrossLink()) doubtIfUncut(match);
}

void Pairing::tryNonCovalent(const LinkMatch& link, std::optional<LinkMatch>& best) {
  const double bare = toDaltons(peptides_[link.a.row].mass + peptides_[link.b.row].mass);
  const auto tryWith = [&](const Precursor& precursor, Attachment on_a, Attachment on_b) {
    const double added = on_a.daltons + on_b.daltons;
    if (std::abs(precursor.daltons - bare - added) > precursor.tolerance) return;
    std::optional<LinkMatch> match =
        exact_.scoreNonCovalent({link.a.row, link.b.row}, {on_a, on_b});
    if (!match) return;
    const auto extra_linkers = static_cast<float>(std::max(on_a.linkers + on_b.linkers - 1, 0));
    complete(*match, precursor, added,
             link_priors::kNonCovalent + extra_linkers * link_priors::kExtraMonoLink);
    if (!best || match->total > best->total) best = match;
  };
  for (const Precursor& precursor : precursors_) {
    for (const Attachment on_a : attachments_) {
      for (const Attachment on_b : attachments_) tryWith(precursor, on_a, on_b);
    }
  }
}

void Pairing::doubtIfNonCovalent(std::vector<LinkMatch>& best) {
  if (best.empty() || !best.front().isCrossLink()) return;
  LinkMatch& link = best.front();
  std::optional<LinkMatch> rival;
  for (std::size_t i = 0; i < std::min(matches_.size(), kPairsTriedAsNonCovalent); ++i) {
    if (matches_[i].isCrossLink()) tryNonCovalent(matches_[i], rival);
  }
  if (!rival) return;
  link.score = std::min(link.score, inLog10(link.total - rival->total));
  if (rival->total > link.total) best.insert(best.begin(), *rival);
}

bool Pairing::haveSameSequences(const LinkMatch& one, const LinkMatch& other) const {
  const auto letterOf = [&](Symbol symbol) { return peptides_.space().alphabet.letter(symbol); };
  const auto same = [&](const LinkedPeptide& x, const LinkedPeptide& y) {
    return std::ranges::equal(peptides_[x.row].symbols, peptides_[y.row].symbols, {}, letterOf,
                              letterOf);
  };
  if (one.isSingle() != other.isSingle()) return false;
  if (one.isSingle()) return same(one.a, other.a);
  return (same(one.a, other.a) && same(one.b, other.b)) ||
         (same(one.a, other.b) && same(one.b, other.a));
}

std::vector<LinkMatch> Pairing::ranked() {
  // As in the engines, the lower row wins a tie.
  std::ranges::sort(matches_, {}, [](const LinkMatch& match) {
    return std::tuple(-match.total, match.a.row, match.b.row, match.kind, match.mono_link,
                      match.charge, match.isotope_error);
  });
  std::vector<LinkMatch> best;
  for (const LinkMatch& match : matches_) {
    if (best.size() > settings_.top_hits) break;
    if (std::ranges::none_of(best,
                             [&](const auto& kept) { return haveSameSequences(kept, match); })) {
      best.push_back(match);
    }
  }
  // Nor is a match surer than its lead over the best other one.
  for (std::size_t i = 0; i < best.size() && best.size() > 1; ++i) {
    const float lead = inLog10(best[i].total - best[i == 0 ? 1 : 0].total);
    best[i].score = std::min(best[i].score, (best[i].score + lead) / 2);
  }
  doubtIfNonCovalent(best);
  for (std::size_t i = 1; i < best.size(); ++i)
    best[i].score = std::min(best[i].score, best[i - 1].score);
  best.resize(std::min(best.size(), settings_.top_hits));
  best.shrink_to_fit();
  return best;
}

}  // namespace prefilter
