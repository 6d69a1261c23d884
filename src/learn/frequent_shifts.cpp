#include "learn/frequent_shifts.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/parallel.h"
#include "learn/settings/probe_proteins.h"
#include "learn/shift_naming.h"
#include "search/score/match_scorer.h"

namespace prefilter {
namespace {

using Observation = ShiftDiscovery::Observation;

constexpr std::size_t kFewestPeptides = 3;
// Of all first hits. Chance gives one in a hundred a confident score, and a tenth of those a
// common shift.
constexpr double kLeastFrequency = 0.003;
// A smaller one is the distance to another peptide that was isolated with the precursor.
constexpr double kLightestShift = 0.5;
// So, most likely, is one within an isolation window that no modification explains.
constexpr double kLightestUnnamedShift = 3.5;
// Copies of one spectrum have one hash, so no stride may part them.
constexpr std::size_t kLongestStride = std::size_t{1} << 20;
constexpr std::size_t kMostShifts = 20;
constexpr std::size_t kMostResiduesMisplaced = 5;
constexpr double kUsualDaltons = 1500;
constexpr std::size_t kFewestForUsualError = 10;
constexpr std::array kIsotopeErrors{0, 1, 2, -1, 3};
constexpr std::array kNoIsotopeError{0};

// The least shares of a kind of site that a shift needs to be a label, to make a fixed modification
// variable, and to be fixed itself. Each also needs some spectra.
constexpr double kLeastShareOfLabel = 0.05;
constexpr double kLeastShareAgainstFixed = 0.1;
constexpr double kLeastShareIfFixed = 0.9;
constexpr std::size_t kFewestSpectraForShare = 10;
constexpr std::size_t kMostRatioOfLabels = 4;

constexpr double kMostGrowth = 8;
// A small search space costs little however it grows.
constexpr double kFreeOccurrences = 10'000'000;
constexpr std::size_t kModificationsPerPeptide = 3;

/// Of the values without the lowest and the highest tenth.
struct Bulk {
  /// A median would jump where the precursor errors have two modes.
  double mean = 0;
  double range = 0;
};

Bulk bulkOf(std::vector<double> values) {
  if (values.empty()) return {};
  std::ranges::sort(values);
  const std::size_t outliers = (values.size() + 7) / 10;
  const auto bulk = std::span(values).subspan(outliers, values.size() - 2 * outliers);
  return {std::accumulate(bulk.begin(), bulk.end(), 0.0) / static_cast<double>(bulk.size()),
          bulk.back() - bulk.front()};
}

std::uint64_t hashOf(const PreparedSpectrum& spectrum, const Match& match) {
  const std::array content{spectrum.precursor_mz, spectrum.retention_time, match.score,
                           spectrum.peaks.empty() ? 0.0 : spectrum.peaks.front().intensity};
  const auto bytes = std::bit_cast<std::array<char, sizeof content>>(content);
  return std::hash<std::string_view>{}({bytes.data(), bytes.size()});
}

bool hasShare(const ShiftSite& site, double share) {
  return site.spectra >= kFewestSpectraForShare &&
         static_cast<double>(site.spectra) >=
             share * static_cast<double>(site.spectra + site.plain_spectra);
}

bool differByIsotopes(double shift, double daltons, double tolerance,
                      std::span<const int> isotope_errors = kIsotopeErrors) {
  return std::ranges::any_of(isotope_errors, [&](int error) {
    return std::abs(shift - daltons - error * kIsotopeDaltons) <= tolerance;
  });
}

/// The shifts that the spectrum of a longer or shorter stretch of the protein would have.
std::vector<float> otherStretches(const Observation& seen, const Match& match,
                                  const SearchSpace& space) {
  std::vector<float> shifts;
  const auto walk = [&](auto next_daltons) {
    double daltons = 0;
    for (std::size_t i = 0; i < kMostResiduesMisplaced; ++i) {
      const double step = next_daltons(i);
      if (step == 0) break;
      daltons += step;
      shifts.push_back(static_cast<float>(daltons));
    }
  };
  const auto gained = [&](const char* letter) {
    const bool has_mass = *letter != kChainEnd && space.alphabet.hasMass(*letter);
    return has_mass ? toDaltons(space.alphabet.mass(space.alphabet.residue(*letter).standard)) : 0;
  };
  const std::size_t length = seen.residues.size();
  const auto lost = [&](std::size_t residue) {
    return residue < length ? -toDaltons(space.alphabet.mass(match.peptide.symbols[residue + 1]))
                            : 0;
  };
  const char* const first = &seen.residues.front();
  walk([&](std::size_t i) { return gained(first - 1 - i); });
  walk([&](std::size_t i) { return gained(first + length + i); });
  walk(lost);
  walk([&](std::size_t i) { return lost(length - 1 - i); });
  return shifts;
}

/// Takes the fullest window of shifts out of `rest`, which ascend.
Observations takeFullest(Observations& rest, double width) {
  auto fullest = std::ranges::subrange(rest.begin(), rest.begin());
  for (auto first = rest.begin(), end = first; first != rest.end(); ++first) {
    while (end != rest.end() && (*end)->shift <= (*first)->shift + width) ++end;
    if (end - first > std::ssize(fullest)) fullest = {first, end};
  }
  Observations taken(fullest.begin(), fullest.end());
  rest.erase(fullest.begin(), fullest.end());
  return taken;
}

/// Whether up to three of the shifts add up to `daltons`, with one of the isotope errors.
bool isSumOf(std::span<const FrequentShift> shifts, double daltons, double tolerance,
             std::span<const int> isotope_errors, int parts = 3) {
  if (differByIsotopes(daltons, 0, tolerance, isotope_errors)) return true;
  for (; parts > 0 && !shifts.empty(); shifts = shifts.subspan(1)) {
    if (isSumOf(shifts, daltons - shifts.front().daltons, tolerance, isotope_errors, parts - 1))
      return true;
  }
  return false;
}

/// Whether most of the hits are another stretch of their protein, with isotope labels.
bool isLabelledStretch(const Observations& cluster, double daltons, double tolerance,
                       std::vector<FrequentShift> labels, std::span<const Modification> declared) {
  std::erase_if(labels,
                [](const FrequentShift& one) { return !one.sites.front().modification.isLabel(); });
  for (const Modification& one : declared) {
    if (one.isLabel() && !one.fixed) labels.emplace_back().daltons = toDaltons(one.delta);
  }
  const auto isExplained = [&](const Observation* seen) {
    return std::ranges::any_of(seen->other_stretches, [&](double stretch) {
      return isSumOf(labels, daltons - stretch, tolerance, kNoIsotopeError);
    });
  };
  return 2 * std::ranges::count_if(cluster, isExplained) > std::ssize(cluster);
}

/// A fixed modification would keep another named one off its site, and the sites of a labile one
/// are a guess.
void chooseFixed(std::vector<FrequentShift>& shifts) {
  for (FrequentShift& shift : shifts) {
    for (ShiftSite& site : shift.sites) {
      const auto isRival = [&](const FrequentShift& other) {
        return &other != &shift && !other.name.empty() &&
               std::ranges::any_of(other.sites, [&](const ShiftSite& its) {
                 return takesSiteOf(its.modification, site.modification);
               });
      };
      site.modification.fixed = site.is_nearly_always_there && !site.modification.is_labile &&
                                std::ranges::none_of(shifts, isRival);
    }
  }
}

void insertSorted(const std::string& name, std::vector<std::string>& names) {
  names.insert(std::ranges::upper_bound(names, name), name);
}

void declare(const Modification& modification, ChemistryOptions& chemistry) {
  const bool is_mass = modification.accession == 0;
  auto& fixed = is_mass ? chemistry.fixed_masses : chemistry.fixed_modifications;
  auto& variable = is_mass ? chemistry.variable_masses : chemistry.variable_modifications;
  std::erase(fixed, modification.name);
  std::erase(variable, modification.name);
  insertSorted(modification.name, modification.fixed ? fixed : variable);
}

/// Makes the fixed modification that `site` contradicts variable, or drops it. False if it stays.
bool displaceFixed(const ShiftSite& site, ChemistryOptions& chemistry) {
  const auto displace = [&](std::vector<std::string>& fixed, std::vector<std::string>& variable) {
    if (std::ranges::count(fixed, site.replaces) == 0) return true;
    if (!site.overturns_fixed) return false;
    std::erase(fixed, site.replaces);
    if (!site.is_nearly_always_there) insertSorted(site.replaces, variable);
    return true;
  };
  return displace(chemistry.fixed_modifications, chemistry.variable_modifications) &&
         displace(chemistry.fixed_masses, chemistry.variable_masses);
}

/// If `site` contradicts the declared channels, makes their labels variable. These imply the same
/// channels, one without a label, and room for further ones.
bool displaceChannels(const ShiftSite& site, std::vector<Modification>& declared,
                      ChemistryOptions& chemistry) {
  const auto isOfChannel = [&](const std::string& name) {
    return std::ranges::any_of(declared, [&](const Modification& one) {
      return one.name == name && !one.channels.empty();
    });
  };
  if (!site.overturns_fixed || !isOfChannel(site.replaces)) return false;
  std::vector<Modification> kept;
  for (Modification one : declared) {
    if (isOfChannel(one.name)) {
      if (std::exchange(one.channels, {}).empty()) continue;
      declare(one, chemistry);
    }
    kept.push_back(std::move(one));
  }
  declared = std::move(kept);
  chemistry.channels.clear();
  return true;
}

/// Changes both `chemistry` and its `options`. True if a fixed modification became variable.
bool displaceContradicted(std::span<const ShiftSite> sites, Chemistry& chemistry,
                          ChemistryOptions& options) {
  std::vector<Modification>& declared = chemistry.modifications;
  bool became_variable = false;
  for (const ShiftSite& site : sites) {
    if (displaceChannels(site, declared, options)) chemistry.declared_channels = 0;
    const auto fixed = std::ranges::find(declared, site.replaces, &Modification::name);
    if (fixed == declared.end() || !fixed->fixed || !displaceFixed(site, options)) continue;
    if (site.is_nearly_always_there) {
      declared.erase(fixed);
    } else {
      fixed->fixed = false;
      became_variable = true;
    }
  }
  return became_variable;
}

/// Pyroglutamate on every first Q says nothing against a label on the other N-termini.
bool overturnsFixed(const ShiftSite& site, std::span<const Modification> declared) {
  const auto fixed = std::ranges::find(declared, site.replaces, &Modification::name);
  return fixed != declared.end() && fixed->residue == site.modification.residue &&
         fixed->needs_protein_terminus == site.modification.needs_protein_terminus &&
         hasShare(site, kLeastShareAgainstFixed);
}

/// Says how much of its sites the shift takes, and scales their counts from the sample to the run.
void judgeSites(FrequentShift& shift, double fewest_spectra, std::size_t stride,
                std::span<const Modification> declared) {
  for (ShiftSite& site : shift.sites) {
    const bool is_plain_frequent = site.plain_spectra >= kFewestPeptides &&
                                   static_cast<double>(site.plain_spectra) >= fewest_spectra;
    site.is_nearly_always_there = hasShare(site, kLeastShareIfFixed) && !is_plain_frequent;
    site.overturns_fixed = overturnsFixed(site, declared);
    site.spectra *= stride;
    site.plain_spectra *= stride;
  }
}

/// Only the ions tell an acetyl from a carbamyl group whose precursor was picked a peak too low.
std::span<const int> isotopeErrorsOf(const Observations& cluster) {
  if (2 * std::ranges::count_if(cluster, &Observation::is_exact) > std::ssize(cluster))
    return kNoIsotopeError;
  return kIsotopeErrors;
}

/// Those of the shifts that have names, the commonest first.
std::vector<ShiftSite> namedSitesOf(std::span<const FrequentShift> shifts) {
  std::vector<ShiftSite> sites;
  for (const FrequentShift& shift : shifts) {
    if (!shift.name.empty()) sites.insert(sites.end(), shift.sites.begin(), shift.sites.end());
  }
  std::ranges::stable_sort(sites, std::greater{}, &ShiftSite::spectra);
  return sites;
}

bool isTerminalLabel(const ShiftSite& site) {
  const Modification& label = site.modification;
  return label.residue == Modification::kAnyResidue && !label.needs_protein_terminus &&
         (site.replaces.empty() || site.overturns_fixed) && hasShare(site, kLeastShareOfLabel);
}

}  // namespace

void ShiftDiscovery::add(std::span<const PreparedSpectrum> spectra,
                         std::span<const MatchList> matches, std::size_t first_number) {
  std::vector<std::pair<std::size_t, Observation>> fresh;
  for (std::size_t i = 0, number = first_number; i < matches.size(); ++i) {
    if (matches[i].empty()) continue;
    ++number;
    const Match& match = matches[i].front();
    const std::uint64_t hash = hashOf(spectra[i], match);
    const bool is_weak =
        method_.settings.score.isCalibrated() && match.score < kLeastConfidentScore;
    if (is_weak || match.precursor.is_further || hash % stride_ != 0) continue;
    const std::string_view residues = match.spelling.residues;
    // The protein's first methionine is often gone.
    constexpr DigestionOptions kClipping{.clip_methionine = true};
    Observation seen{number - 1,
                     hash,
                     match.shift,
                     toDaltons(match.peptide.mass) + match.shift,
                     residues,
                     kClipping.startsProtein(&residues.front()),
                     (&residues.back())[1] == kChainEnd};
    const double tolerance = method_.settings.precursor.tolerance.daltonsAt(seen.daltons);
    if (match.shift != 0) seen.other_stretches = otherStretches(seen, match, space_);
    const auto fits = [&](double shift) { return differByIsotopes(match.shift, shift, tolerance); };
    if (std::ranges::none_of(seen.other_stretches, fits)) fresh.emplace_back(i, std::move(seen));
  }

  std::vector<std::optional<MatchScorer>> scorers(method_.threads());
  parallelFor(fresh.size(), method_.threads(), [&](std::size_t task, unsigned worker) {
    auto& [i, seen] = fresh[task];
    if (seen.shift == 0) return;
    std::optional<MatchScorer>& own = scorers[worker];
    MatchScorer& scorer = own ? *own : own.emplace(space_, method_);
    scorer.setSpectrum(spectra[i]);
    const Peptide& peptide = matches[i].front().peptide;
    seen.site_probabilities = scorer.siteProbabilities(peptide, seen.shift);
    seen.is_exact = scorer.showsExactShift(peptide, seen.shift, kIsotopeErrors);
  });
  for (auto& [i, seen] : fresh) observations_.push_back(std::move(seen));
  while (observations_.size() > most_observations_ && stride_ < kLongestStride) {
    stride_ *= 2;
    std::erase_if(observations_, [&](const Observation& seen) { return seen.hash % stride_ != 0; });
  }
}

std::vector<FrequentShift> ShiftDiscovery::frequentShifts(const FirstHits& first_hits,
                                                          Reporter reporter) const {
  Observations confident;
  Observations rest;
  std::vector<double> errors_ppm;
  // The rows of a corrupt input are gone.
  const auto hasRow = [&](const Observation& seen) { return seen.number < first_hits.size(); };
  for (const Observation& seen : observations_ | std::views::filter(hasRow)) {
    const FirstHit& hit = first_hits[seen.number];
    if (!method_.settings.score.isCalibrated() && !hit.isIdentified()) continue;
    confident.push_back(&seen);
    if (std::abs(seen.shift) >= kLightestShift) rest.push_back(&seen);
    if (hit.error_ppm) errors_ppm.push_back(*hit.error_ppm);
  }
  std::ranges::sort(rest, {}, [](const Observation* seen) {
    return std::tuple(seen->shift, seen->hash, seen->residues);
  });

  const bool knows_error = errors_ppm.size() >= kFewestForUsualError;
  const Bulk errors = bulkOf(std::move(errors_ppm));
  const double usual_error = knows_error ? 1e-6 * errors.mean : 0;
  // Single precursors scatter over the tolerance, and a mean of several far less.
  const double width =
      std::max(0.01, method_.settings.precursor.tolerance.daltonsAt(kUsualDaltons));
  const double accuracy = width / 3;
  // A shift's peptides may all elute while the error is at its extreme. Where a label is on every
  // peptide, no plain one shows the error at all.
  const double worst_accuracy =
      knows_error ? std::min(width, 1.5e-6 * errors.range * kUsualDaltons) : width;
  const auto spectra = std::ranges::count(first_hits, false, &FirstHit::is_further);
  const double fewest_spectra =
      kLeastFrequency * static_cast<double>(spectra) / static_cast<double>(stride_);
  std::vector<FrequentShift> shifts;
  while (shifts.size() < kMostShifts) {
    const Observations cluster = takeFullest(rest, width);
    if (cluster.size() < kFewestPeptides || static_cast<double>(cluster.size()) < fewest_spectra)
      break;
    std::set<std::string_view> sequences;
    std::vector<double> corrected;
    for (const Observation* const seen : cluster) {
      sequences.insert(seen->residues);
      corrected.push_back(seen->shift - seen->daltons * usual_error);
    }
    const double daltons = bulkOf(std::move(corrected)).mean;
    const std::span<const int> isotope_errors = isotopeErrorsOf(cluster);
    // What lies right beside a commoner shift is that one's tail.
    const bool is_tail = std::ranges::any_of(shifts, [&](const FrequentShift& commoner) {
      return differByIsotopes(daltons, commoner.daltons, 1.5 * width, isotope_errors);
    });
    if (sequences.size() < kFewestPeptides || is_tail ||
        isSumOf(shifts, daltons, accuracy, isotope_errors) ||
        isLabelledStretch(cluster, daltons, accuracy, shifts, space_.chemistry.modifications)) {
      continue;
    }

    const auto nameWithin = [&](double reach) {
      return nameShift(daltons, reach, cluster, confident,
                       {catalogue_, space_.chemistry.modifications, reporter});
    };
    FrequentShift named = nameWithin(accuracy);
    if (named.name.empty() && worst_accuracy > accuracy) named = nameWithin(worst_accuracy);
    if (named.name.empty() && std::abs(daltons) < kLightestUnnamedShift) continue;
    FrequentShift& shift = shifts.emplace_back(std::move(named));
    shift.spectra = cluster.size() * stride_;
    shift.peptides = sequences.size();
    judgeSites(shift, fewest_spectra, stride_, space_.chemistry.modifications);
  }
  chooseFixed(shifts);
  return shifts;
}

Settings discoverySettings(Settings settings, const Chemistry& chemistry) {
  // The window must reach the peptides that lack a fixed label, which may be heavy.
  for (const Modification& label : chemistry.modifications) {
    if (!label.isOnEverySite() ||
        (label.site == Modification::Site::kResidue && label.residue != 'K'))
      continue;
    settings.precursor.open_min =
        std::min(settings.precursor.open_min, -toDaltons(label.delta) - 1);
  }
  if (!settings.precursor.allowsAnyShift()) settings.precursor.mode = PrecursorMode::kOpen;
  settings.score = {.max_peaks = settings.score.max_peaks};
  settings.top_hits = 1;
  settings.max_total_hits = 0;
  return settings;
}

std::vector<FrequentShift> labelsAmong(std::span<const FrequentShift> shifts,
                                       std::span<const FrequentShift> earlier) {
  const std::vector<ShiftSite> known = namedSitesOf(earlier);
  const auto isKnown = [&](const ShiftSite& site, std::string Modification::*text) {
    return std::ranges::any_of(known, [&](const ShiftSite& other) {
      return other.modification.*text == site.modification.*text;
    });
  };
  std::vector<FrequentShift> labels;
  for (FrequentShift shift : shifts) {
    std::erase_if(shift.sites, [&](const ShiftSite& site) {
      const bool is_label = !isKnown(site, &Modification::name) &&
                            (isTerminalLabel(site) || (isKnown(site, &Modification::title) &&
                                                       hasShare(site, kLeastShareOfLabel)));
      if (!is_label) shift.spectra -= std::min(shift.spectra, site.spectra);
      return !is_label;
    });
    if (shift.name.empty() || shift.sites.empty()) continue;
    // A far rarer one may be the commonest less a residue, and can wait until that is declared.
    if (!labels.empty() && shift.spectra * kMostRatioOfLabels < labels.front().spectra) continue;
    shift.name = titlesOf(shift.sites);
    labels.push_back(std::move(shift));
  }
  return labels;
}

ChemistryOptions withShifts(ChemistryOptions chemistry, std::vector<Modification> declared,
                            std::span<const FrequentShift> shifts) {
  for (const ShiftSite& site : namedSitesOf(shifts)) {
    displaceChannels(site, declared, chemistry);
    if (displaceFixed(site, chemistry) && !site.isBare()) declare(site.modification, chemistry);
  }
  return chemistry;
}

void addModifications(std::span<const FrequentShift> shifts, Settings& settings, SearchSpace& space,
                      double most_peptides) {
  std::vector<ShiftSite> sites = namedSitesOf(shifts);
  if (sites.empty()) return;
  const Warn ignore = [](const std::string&) {};
  std::vector<Modification>& declared = space.chemistry.modifications;
  // A fixed modification that becomes variable would use up the limit that the others had.
  const bool needs_room = displaceContradicted(sites, space.chemistry, settings.chemistry);
  bool adds_variable = needs_room;
  space.alphabet = Alphabet(space.chemistry, ignore);
  std::erase_if(sites, std::mem_fn(&ShiftSite::isBare));

  PeptideEstimator estimator(space, settings.threads());
  const auto occurrences = [&] { return estimator.count(space); };
  const double most =
      std::min(most_peptides, std::max(kFreeOccurrences, kMostGrowth * occurrences()));
  for (ShiftSite& site : sites) {
    Modification& added = site.modification;
    const auto competes = [&](const Modification& other) {
      return !other.isLabel() && takesSiteOf(added, other);
    };
    // A fixed modification leaves no room for another, and must push none out.
    if (std::ranges::any_of(declared, [&](const Modification& other) {
          return other.name == added.name || (other.fixed && competes(other));
        })) {
      continue;
    }
    added.fixed = added.fixed && std::ranges::none_of(declared, competes);
    declared.push_back(added);
    const Alphabet before = std::exchange(space.alphabet, Alphabet(space.chemistry, ignore));
    if (added.fixed || occurrences() <= most) {
      declare(added, settings.chemistry);
      adds_variable = adds_variable || !added.fixed;
    } else {
      declared.pop_back();
      space.alphabet = before;
    }
  }

  if (!adds_variable) return;
  std::size_t& limit = space.modification_limits.max_variable_modifications;
  const std::size_t wanted = std::max(kModificationsPerPeptide, limit + (needs_room ? 1 : 0));
  while (limit++ < wanted && occurrences() <= most) {
    settings.modification_limits = space.modification_limits;
  }
  space.modification_limits = settings.modification_limits;
}

}  // namespace prefilter
