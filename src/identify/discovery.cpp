#include "identify/discovery.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "base/parallel.h"
#include "identify/rank/match_scorer.h"
#include "identify/shift_naming.h"
#include "peptides/mass_histogram.h"

namespace prefilter {
namespace {

using Observation = ShiftDiscovery::Observation;

// An e-value of 0.01. A calibrated score needs no decoys, and so no hundred hits, to be trusted.
constexpr float kLeastConfidentScore = 2;
constexpr std::size_t kFewestPeptides = 3;
// Of all first hits. Chance gives one in a hundred a confident score, and a tenth of those a
// common shift.
constexpr double kLeastFrequency = 0.003;
// A smaller one is the distance to another peptide that was isolated with the precursor.
constexpr double kLightestShift = 0.5;
// So, most likely, is one within an isolation window that no modification explains.
constexpr double kLightestUnnamedShift = 3.5;
constexpr std::size_t kMostShifts = 20;
constexpr std::size_t kMostResiduesMisplaced = 5;
constexpr std::array kIsotopeErrors{0, 1, 2, -1, 3};
constexpr std::array kNoIsotopeError{0};

constexpr std::uint64_t kMostGrowth = 8;
// A small search space costs little however it grows.
constexpr std::uint64_t kFreeOccurrences = 10'000'000;
constexpr std::size_t kModificationsPerPeptide = 3;

/// 0 for none.
double medianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[values.size() / 2];
}

bool differByIsotopes(double shift, double daltons, double tolerance,
                      std::span<const int> isotope_errors = kIsotopeErrors) {
  return std::ranges::any_of(isotope_errors, [&](int error) {
    return std::abs(shift - daltons - error * kIsotopeDaltons) <= tolerance;
  });
}

/// Whether the spectrum is that of a longer or shorter stretch of the protein.
bool isOtherStretch(const Observation& seen, const Match& match, const SearchSpace& space,
                    double tolerance) {
  const auto walk = [&](auto next_daltons) {
    double daltons = 0;
    for (std::size_t i = 0; i < kMostResiduesMisplaced; ++i) {
      const double step = next_daltons(i);
      if (step == 0) break;
      daltons += step;
      if (differByIsotopes(seen.shift, daltons, tolerance)) return true;
    }
    return false;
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
  return walk([&](std::size_t i) { return gained(first - 1 - i); }) ||
         walk([&](std::size_t i) { return gained(first + length + i); }) || walk(lost) ||
         walk([&](std::size_t i) { return lost(length - 1 - i); });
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

/// A fixed modification would keep another named one off its site.
void chooseFixed(std::vector<FrequentShift>& shifts) {
  for (FrequentShift& shift : shifts) {
    for (ShiftSite& site : shift.sites) {
      const auto isRival = [&](const FrequentShift& other) {
        return &other != &shift && !other.name.empty() &&
               std::ranges::any_of(other.sites, [&](const ShiftSite& its) {
                 return takesSiteOf(its.modification, site.modification);
               });
      };
      site.modification.fixed =
          site.is_nearly_always_there && std::ranges::none_of(shifts, isRival);
    }
  }
}

void declare(const Modification& modification, ChemistryOptions& chemistry) {
  std::erase(chemistry.fixed_modifications, modification.name);
  std::erase(chemistry.variable_modifications, modification.name);
  std::vector<std::string>& names =
      modification.fixed ? chemistry.fixed_modifications : chemistry.variable_modifications;
  names.insert(std::ranges::upper_bound(names, modification.name), modification.name);
}

}  // namespace

void ShiftDiscovery::add(const Results& results, std::size_t first_number) {
  std::vector<std::pair<std::size_t, Observation>> fresh;
  for (std::size_t i = 0, number = first_number; i < results.matches.size(); ++i) {
    if (results.matches[i].empty() || number++ % stride_ != 0) continue;
    const Match& match = results.matches[i].front();
    const std::string_view residues = match.spelling.residues;
    // The protein's first methionine is often gone.
    const char* const before = &residues.front() - 1;
    Observation seen{number - 1,
                     match.shift,
                     toDaltons(match.peptide.mass) + match.shift,
                     residues,
                     *before == kChainEnd || (*before == 'M' && before[-1] == kChainEnd),
                     (&residues.back())[1] == kChainEnd};
    const double tolerance = method_.settings.precursor.tolerance.daltonsAt(seen.daltons);
    if (match.shift == 0 || !isOtherStretch(seen, match, space_, tolerance))
      fresh.emplace_back(i, std::move(seen));
  }

  std::vector<std::optional<MatchScorer>> scorers(method_.threads());
  parallelFor(fresh.size(), method_.threads(), [&](std::size_t task, unsigned worker) {
    auto& [i, seen] = fresh[task];
    if (seen.shift == 0) return;
    std::optional<MatchScorer>& own = scorers[worker];
    MatchScorer& scorer = own ? *own : own.emplace(space_, method_);
    scorer.setSpectrum(results.spectra[i]);
    const Peptide& peptide = results.matches[i].front().peptide;
    seen.site_probabilities = scorer.siteProbabilities(peptide, seen.shift);
    seen.is_exact = scorer.showsExactShift(peptide, seen.shift, kIsotopeErrors);
  });
  for (auto& [i, seen] : fresh) observations_.push_back(std::move(seen));
  while (observations_.size() > most_observations_) {
    stride_ *= 2;
    std::erase_if(observations_,
                  [&](const Observation& seen) { return seen.number % stride_ != 0; });
  }
}

std::vector<FrequentShift> ShiftDiscovery::frequentShifts(const FirstHits& first_hits) const {
  Observations confident;
  Observations rest;
  std::vector<double> errors_ppm;
  for (const Observation& seen : observations_) {
    const FirstHit& hit = first_hits[seen.number];
    const bool is_calibrated = method_.settings.score.isCalibrated();
    if (is_calibrated ? hit.score < kLeastConfidentScore : !hit.isIdentified()) continue;
    confident.push_back(&seen);
    if (std::abs(seen.shift) >= kLightestShift) rest.push_back(&seen);
    if (hit.error_ppm) errors_ppm.push_back(*hit.error_ppm);
  }
  std::ranges::stable_sort(rest, {}, &Observation::shift);

  const double usual_error = 1e-6 * medianOf(std::move(errors_ppm));
  // Single precursors scatter over the tolerance, and a median of several far less.
  const double width = std::max(0.01, method_.settings.precursor.tolerance.daltonsAt(1500));
  const double accuracy = width / 3;
  const double fewest_spectra =
      kLeastFrequency * static_cast<double>(first_hits.size()) / static_cast<double>(stride_);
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
    const double daltons = medianOf(std::move(corrected));
    // Only the ions tell an acetyl from a carbamyl group whose precursor was picked a peak too low.
    std::span<const int> isotope_errors = kIsotopeErrors;
    if (2 * std::ranges::count_if(cluster, &Observation::is_exact) > std::ssize(cluster))
      isotope_errors = kNoIsotopeError;
    // What lies right beside a commoner shift is that one's tail.
    const bool is_tail = std::ranges::any_of(shifts, [&](const FrequentShift& commoner) {
      return differByIsotopes(daltons, commoner.daltons, 1.5 * width, isotope_errors);
    });
    if (sequences.size() < kFewestPeptides || is_tail ||
        isSumOf(shifts, daltons, accuracy, isotope_errors)) {
      continue;
    }

    FrequentShift named = nameShift(daltons, accuracy, cluster, confident, catalogue_,
                                    space_.chemistry.modifications);
    if (named.name.empty() && std::abs(daltons) < kLightestUnnamedShift) continue;
    FrequentShift& shift = shifts.emplace_back(std::move(named));
    shift.spectra = cluster.size() * stride_;
    shift.peptides = sequences.size();
    for (ShiftSite& site : shift.sites) site.spectra *= stride_;
  }
  chooseFixed(shifts);
  return shifts;
}

Settings discoverySettings(Settings settings) {
  if (!settings.precursor.allowsAnyShift()) settings.precursor.mode = PrecursorMode::kOpen;
  settings.score = {.max_peaks = settings.score.max_peaks};
  settings.top_hits = 1;
  settings.max_total_hits = 0;
  return settings;
}

bool isTerminalLabel(const FrequentShift& shift) {
  return !shift.name.empty() && std::ranges::any_of(shift.sites, [](const ShiftSite& site) {
    const Modification& label = site.modification;
    return site.is_nearly_always_there && site.replaces.empty() &&
           label.residue == Modification::kAnyResidue && !label.needs_protein_terminus;
  });
}

ChemistryOptions withShifts(ChemistryOptions chemistry, std::span<const FrequentShift> shifts) {
  for (const FrequentShift& shift : shifts) {
    for (const ShiftSite& site : shift.sites) {
      if (!shift.name.empty() && site.replaces.empty()) declare(site.modification, chemistry);
    }
  }
  return chemistry;
}

void addModifications(std::span<const FrequentShift> shifts, Settings& settings,
                      SearchSpace& space) {
  std::vector<ShiftSite> sites;
  for (const FrequentShift& shift : shifts) {
    if (!shift.name.empty()) sites.insert(sites.end(), shift.sites.begin(), shift.sites.end());
  }
  if (sites.empty()) return;
  std::ranges::stable_sort(sites, std::greater{}, &ShiftSite::spectra);

  const auto occurrences = [&] {
    return countPeptides(space, settings.threads()).count({}).peptides;
  };
  const std::uint64_t most = std::max(kFreeOccurrences, kMostGrowth * occurrences());
  const std::size_t variable_before = settings.chemistry.variable_modifications.size();

  const Warn ignore = [](const std::string&) {};
  std::vector<Modification>& declared = space.chemistry.modifications;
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
    } else {
      declared.pop_back();
      space.alphabet = before;
    }
  }

  if (settings.chemistry.variable_modifications.size() == variable_before) return;
  while (space.modification_limits.max_variable_modifications++ < kModificationsPerPeptide &&
         occurrences() <= most) {
    settings.modification_limits = space.modification_limits;
  }
  space.modification_limits = settings.modification_limits;
}

}  // namespace prefilter
