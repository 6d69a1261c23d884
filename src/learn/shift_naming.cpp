#include "learn/shift_naming.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "peptides/chemistry/residues.h"

namespace prefilter {
namespace {

using Observation = ShiftDiscovery::Observation;
using Site = Modification::Site;

// The odds that a site must keep where the ions speak against it, since some hits are wrong.
constexpr double kLeastOdds = 0.2;
// The logarithms of the odds that a name needs against none, and a further site against none.
constexpr double kLeastEvidenceForName = 0;
constexpr double kLeastEvidenceForSite = 6;
// A later name of the catalogue is a rarer one, and must fit so much better.
constexpr double kLeadOfEarlierName = 3;
// No ion tells the sites of what fell off, so each stays that has this share of the best evidence.
constexpr double kLeastShareOfLabileSite = 0.75;
// A lighter label is nitrogen-15, which no peptide lacks on a single residue.
constexpr double kLightestLackedLabelDaltons = 4;
// The residue of a shift that has no name and fell off.
constexpr char kNoResidue = '-';

bool canLieOn(const Modification& modification, const Observation& seen, std::size_t residue) {
  if (modification.residue != Modification::kAnyResidue &&
      modification.residue != seen.residues[residue]) {
    return false;
  }
  const bool anywhere = !modification.needs_protein_terminus;
  if (modification.site == Site::kNTerminus)
    return residue == 0 && (anywhere || seen.starts_protein);
  if (modification.site == Site::kCTerminus) {
    return residue + 1 == seen.residues.size() && (anywhere || seen.ends_protein);
  }
  return true;
}

std::size_t sitesIn(const Modification& modification, const Observation& seen) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < seen.residues.size(); ++i)
    count += canLieOn(modification, seen, i) ? 1 : 0;
  return count;
}

/// How much better such a site explains the ions than any residue would.
double oddsOf(const Modification& modification, const Observation& seen) {
  double probability = 0;
  for (std::size_t i = 0; i < seen.residues.size(); ++i) {
    if (canLieOn(modification, seen, i)) probability += seen.site_probabilities[i];
  }
  const std::size_t sites = sitesIn(modification, seen);
  if (sites > 0) probability /= static_cast<double>(sites);
  // Half, so that a site which fits the ions as well has the lead.
  if (modification.is_labile && (sites > 0 || modification.residue == kNoResidue))
    probability = std::max(probability, seen.site_probabilities.back() / 2.0);
  return kLeastOdds + probability * static_cast<double>(seen.residues.size());
}

std::string placeOf(const Modification& modification) {
  if (modification.residue == kNoResidue) return "none";
  if (modification.site == Site::kResidue) return {modification.residue};
  return concat(
      modification.needs_protein_terminus ? "Protein " : "",
      modification.site == Site::kNTerminus ? "N-term" : "C-term",
      modification.residue == Modification::kAnyResidue ? "" : concat(' ', modification.residue));
}

struct Placement {
  std::vector<ShiftSite> sites;
  double evidence = 0;
};

/// Takes the choice that explains the most, again and again. Each hit counts for its best site.
Placement place(std::span<const Modification> choices, const Observations& cluster) {
  std::vector<std::vector<double>> evidence(choices.size());
  for (std::size_t choice = 0; choice < choices.size(); ++choice) {
    for (const Observation* const seen : cluster) {
      evidence[choice].push_back(std::log(oddsOf(choices[choice], *seen)));
    }
  }
  std::vector<double> best(cluster.size(), std::log(kLeastOdds));
  Placement placement{{}, std::log(kLeastOdds) * static_cast<double>(cluster.size())};
  std::vector<double> gains_alone;
  for (;;) {
    // Some site always fits a hit a little better, so a further one must beat the others clearly.
    const double margin = placement.sites.empty() ? 0 : 1;
    std::vector<double> gains(choices.size());
    for (std::size_t choice = 0; choice < choices.size(); ++choice) {
      for (std::size_t i = 0; i < best.size(); ++i)
        gains[choice] += std::max(0.0, evidence[choice][i] - best[i] - margin);
    }
    const auto choice = static_cast<std::size_t>(std::ranges::max_element(gains) - gains.begin());
    const double needed =
        std::max(kLeastEvidenceForSite, 0.2 * static_cast<double>(cluster.size()));
    if (!placement.sites.empty() && gains[choice] < needed) break;
    if (placement.sites.empty()) gains_alone = gains;

    ShiftSite& site =
        placement.sites.emplace_back(ShiftSite{placeOf(choices[choice]), choices[choice]});
    placement.evidence += gains[choice];
    for (std::size_t i = 0; i < best.size(); ++i) {
      site.spectra += evidence[choice][i] > best[i] + 1 ? 1 : 0;
      best[i] = std::max(best[i], evidence[choice][i]);
    }
  }
  const double enough = kLeastShareOfLabileSite * std::ranges::max(gains_alone);
  for (std::size_t choice = 0; choice < choices.size(); ++choice) {
    const std::string where = placeOf(choices[choice]);
    if (choices[choice].is_labile && gains_alone[choice] > enough &&
        std::ranges::count(placement.sites, where, &ShiftSite::place) == 0) {
      placement.sites.push_back({where, choices[choice]});
    }
  }
  return placement;
}

/// Both termini, every residue and none, without a name.
std::vector<Modification> everySite() {
  std::vector<Modification> sites(2);
  sites[0].site = Site::kNTerminus;
  sites[1].site = Site::kCTerminus;
  for (const char residue : kStandardResidues) sites.emplace_back().residue = residue;
  sites.emplace_back().residue = kNoResidue;
  sites.back().is_labile = true;
  return sites;
}

std::size_t spectraWithPlain(const ShiftSite& site, const Observations& cluster,
                             const Observations& confident) {
  const auto plain_peptides = std::ranges::count_if(confident, [&](const Observation* seen) {
    return seen->shift == 0 && sitesIn(site.modification, *seen) > 0;
  });
  // In an enriched sample every peptide has the shift, but on only one of its sites.
  const auto with_plain_site = std::ranges::count_if(
      cluster, [&](const Observation* seen) { return sitesIn(site.modification, *seen) > 1; });
  return static_cast<std::size_t>(plain_peptides + with_plain_site);
}

bool mayBeLacked(const Modification& one) {
  return one.isOnEverySite() &&
         (!one.isLabel() || toDaltons(one.delta) >= kLightestLackedLabelDaltons);
}

std::string titleOfLack(const Modification& one) {
  return "missing " + (one.title.empty() ? signedMass(one.delta) : one.title);
}

/// The fixed modification that `entry` would stand in place of, or null. Of the labels of several
/// channels, it is that which leaves a shift nearest to `daltons`.
const Modification* replacedBy(const Modification& entry, double daltons,
                               std::span<const Modification> declared) {
  const auto errorWith = [&](const Modification* other) {
    return std::abs(toDaltons(entry.delta - (other == nullptr ? 0 : other->delta)) - daltons);
  };
  const bool is_bare = entry.name.empty() && !entry.title.empty();
  const Modification* found = nullptr;
  for (const Modification& other : declared) {
    if (!mayBeLacked(other) || other.isLabel() != entry.isLabel() || !takesSiteOf(entry, other) ||
        (is_bare && entry.title != titleOfLack(other))) {
      continue;
    }
    if ((found == nullptr && (other.fixed || is_bare)) || errorWith(&other) < errorWith(found))
      found = &other;
  }
  return found;
}

/// The entries with equal keys, in the order in which the keys first appear.
template <typename Key>
std::vector<std::vector<Modification>> groupsOf(std::span<const Modification> entries, Key key) {
  std::vector<std::vector<Modification>> groups;
  for (const Modification& entry : entries) {
    const auto group = std::ranges::find(groups, std::invoke(key, entry), [&](const auto& members) {
      return std::invoke(key, members.front());
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(entry);
  }
  return groups;
}

/// For each fixed modification, an entry without mass or name that stands for its lack.
std::vector<Modification> bareSites(std::span<const Modification> declared) {
  std::vector<Modification> entries;
  for (const Modification& fixed : declared) {
    if (!mayBeLacked(fixed)) continue;
    Modification& bare = entries.emplace_back();
    bare.site = fixed.site;
    bare.residue = fixed.residue;
    bare.needs_protein_terminus = fixed.needs_protein_terminus;
    if (fixed.isLabel()) bare.stacking = fixed.stacking;
    bare.title = titleOfLack(fixed);
  }
  return entries;
}

/// TMTpro and iTRAQ's 8-plex have the same sites and lie 0.0018 Da apart, which is 1 ppm of a
/// peptide. Without other evidence, only the very mass speaks for the rarer iTRAQ.
void keepOneIsobaricTag(std::vector<Modification>& near, double daltons,
                        const NamingContext& context) {
  const auto isTmt = [](const Modification& one) { return one.title == "TMTpro"; };
  const auto isItraq = [](const Modification& one) { return one.title.starts_with("iTRAQ8plex"); };
  const auto tmt = std::ranges::find_if(near, isTmt);
  const auto itraq = std::ranges::find_if(near, isItraq);
  if (tmt == near.end() || itraq == near.end()) return;
  bool is_itraq = context.reporter == Reporter::kItraq;
  if (context.reporter == Reporter::kNone && std::ranges::none_of(context.declared, isTmt)) {
    is_itraq =
        std::ranges::any_of(context.declared, isItraq) ||
        2 * std::abs(daltons - toDaltons(itraq->delta)) < toDaltons(tmt->delta - itraq->delta);
  }
  std::erase_if(near,
                [&](const Modification& one) { return is_itraq ? isTmt(one) : isItraq(one); });
}

}  // namespace

std::string titlesOf(std::span<const ShiftSite> sites) {
  std::vector<std::string_view> titles;
  for (const ShiftSite& site : sites) {
    if (std::ranges::count(titles, site.modification.title) == 0)
      titles.emplace_back(site.modification.title);
  }
  std::string joined;
  appendJoined(joined, titles, ";", std::identity{});
  return joined;
}

bool takesSiteOf(const Modification& a, const Modification& b) {
  return a.site == b.site && (a.residue == b.residue || a.residue == Modification::kAnyResidue ||
                              b.residue == Modification::kAnyResidue);
}

FrequentShift nameShift(double daltons, double accuracy, const Observations& cluster,
                        const Observations& confident, const NamingContext& context) {
  const std::span<const Modification> declared = context.declared;
  const auto shiftOf = [&](const Modification& entry) {
    const Modification* const replaced = replacedBy(entry, daltons, declared);
    return entry.delta - (replaced == nullptr ? 0 : replaced->delta);
  };
  const auto isNear = [&](const Modification& entry) {
    return std::abs(toDaltons(shiftOf(entry)) - daltons) <= accuracy;
  };
  std::vector<Modification> near;
  std::ranges::copy_if(bareSites(declared), std::back_inserter(near), isNear);
  std::ranges::copy_if(context.catalogue, std::back_inserter(near), isNear);
  keepOneIsobaricTag(near, daltons, context);
  // Each name alone, and then those of equal mass together, such as two ways to lose ammonia.
  std::vector<std::vector<Modification>> choices = groupsOf(near, &Modification::title);
  std::ranges::move(groupsOf(near, shiftOf), std::back_inserter(choices));
  // And all labels: SILAC's medium K and R each lie 3.99 Da below the heavy ones.
  std::erase_if(near, std::not_fn(&Modification::isLabel));
  if (near.size() > 1) choices.push_back(std::move(near));

  FrequentShift shift{daltons, "", place(everySite(), cluster).sites};
  double to_beat = kLeastEvidenceForName;
  for (const std::vector<Modification>& choice : choices) {
    Placement placement = place(choice, cluster);
    if (placement.evidence <= to_beat) continue;
    to_beat = placement.evidence + std::max(kLeadOfEarlierName, 0.1 * placement.evidence);
    shift.name = titlesOf(placement.sites);
    shift.sites = std::move(placement.sites);
  }
  for (ShiftSite& site : shift.sites) {
    site.plain_spectra = spectraWithPlain(site, cluster, confident);
    if (const Modification* const replaced = replacedBy(site.modification, daltons, declared))
      site.replaces = replaced->name;
  }
  return shift;
}

}  // namespace prefilter
