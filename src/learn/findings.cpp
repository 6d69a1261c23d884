#include "learn/findings.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <set>
#include <string_view>

#include "base/arithmetic.h"
#include "base/text.h"

namespace prefilter {
namespace {

// With fewer, a fraction or a median says little.
constexpr std::size_t kFewestToJudge = 20;
constexpr double kLeastIdentifiedFraction = 0.05;
// Fewer spectra cannot pass an FDR of 1%, whatever the settings.
constexpr std::size_t kFewestToIdentify = 3;
// Without e-values, a hundred hits are the fewest that can show an FDR of 1%. One decoy doubles
// that.
constexpr std::size_t kHitsThatShowOnePercent = 200;
// Nobody expects an FDR of so few peptides.
constexpr std::size_t kHandfulOfPeptides = 10;
constexpr double kLargestFractionOfOneShift = 0.1;
// Fragment tolerances at m/z 1000 that suit only one kind of analyser.
constexpr double kNarrowDaltons = 0.1;
constexpr double kWideDaltons = 0.2;
// To compare a tolerance in daltons with an error in ppm.
constexpr double kUsualPrecursorDaltons = 1500;
constexpr double kUsualFragmentDaltons = 700;
// iTRAQ's 4-plex.
constexpr double kLightestIsobaricTag = 144;

double ppmAt(double daltons, Tolerance tolerance) {
  return 1e6 * tolerance.daltonsAt(daltons) / daltons;
}

std::string inWords(Tolerance tolerance) {
  return concat(tolerance.value, tolerance.in_ppm ? " ppm" : " Da");
}

/// The target hits that chance hardly explains, also where they miss an FDR of 1%.
std::vector<const FirstHit*> goodHitsOf(const RunEvidence& run, const ScoreOptions& score) {
  float best_decoy = std::numeric_limits<float>::lowest();
  for (const FirstHit& hit : run.first_hits) {
    if (hit.is_decoy) best_decoy = std::max(best_decoy, hit.score);
  }
  std::vector<const FirstHit*> good;
  for (const FirstHit& hit : run.first_hits) {
    // Where the precursors are wrong, their peptides come back as further ones.
    if (hit.is_further) continue;
    const bool stands_out =
        score.isCalibrated() ? hit.score >= kLeastConfidentScore : hit.score > best_decoy;
    if (hit.isIdentified() || (stands_out && !hit.is_decoy)) good.push_back(&hit);
  }
  return good;
}

/// The median of the good hits, if they agree. Chance hits scatter over the whole window.
std::optional<double> usualPrecursorError(std::span<const FirstHit* const> good) {
  std::vector<float> errors;
  for (const FirstHit* const hit : good) {
    if (hit->error_ppm) errors.push_back(*hit->error_ppm);
  }
  if (errors.size() < kFewestToJudge) return std::nullopt;
  std::ranges::sort(errors);
  const bool has_one_sign = errors[errors.size() / 5] * errors[errors.size() * 4 / 5] > 0;
  return has_one_sign ? errors[errors.size() / 2] : 0;
}

/// `is_failing` admits the peaks' own evidence on the precursors, which is less exact than hits.
std::string calibrationFault(const PeakSigns& signs, std::span<const FirstHit* const> good,
                             bool is_failing, const Settings& settings) {
  std::vector<std::string> faults;
  std::vector<std::string_view> options;
  const double window = ppmAt(kUsualPrecursorDaltons, settings.precursor.tolerance);
  const double by_hits = usualPrecursorError(good).value_or(0);
  const double by_peaks = signs.precursor_excess_ppm
                              ? *signs.precursor_excess_ppm + signs.fragment_error_ppm.value_or(0)
                              : 0;
  const bool peaks_tell = is_failing && std::abs(by_peaks) > window;
  if (peaks_tell && !signs.fragment_error_ppm) {
    faults.push_back(concat("precursors and fragments disagree by about ",
                            withDecimals(std::abs(by_peaks), 0), " ppm"));
    options = {"-precursor:mass_tolerance", "-fragment:mass_tolerance"};
  } else if (peaks_tell || std::abs(by_hits) > window / 2) {
    faults.push_back(
        concat("the precursor errors centre on ",
               peaks_tell ? "about " + withDecimals(by_peaks, 0) : withDecimals(by_hits, 1),
               " ppm, with a tolerance of ", inWords(settings.precursor.tolerance)));
    options = {"-precursor:mass_tolerance"};
  }
  const double of_fragments = signs.fragment_error_ppm.value_or(0);
  if (std::abs(of_fragments) > ppmAt(kUsualFragmentDaltons, settings.fragment.tolerance)) {
    faults.push_back(concat("the fragment errors centre on about ", withDecimals(of_fragments, 0),
                            " ppm, with a tolerance of ", inWords(settings.fragment.tolerance)));
    options.emplace_back("-fragment:mass_tolerance");
  }
  if (faults.empty()) return "";
  return concat("the mass calibration is off: ", joined(faults, ", and "),
                "; recalibrate, or raise ", joined(options, " and "));
}

std::string resolutionFault(Resolution resolution, Tolerance tolerance) {
  const double daltons = tolerance.daltonsAt(1000);
  if (resolution == Resolution::kLow && daltons <= kNarrowDaltons) {
    return concat("the spectra look like an ion trap's, but the fragment tolerance is ",
                  inWords(tolerance),
                  "; try -fragment:mass_tolerance 0.5 -fragment:mass_tolerance_unit Da");
  }
  if (resolution == Resolution::kHigh && daltons >= kWideDaltons) {
    return concat("the spectra have high resolution, but the fragment tolerance is ",
                  inWords(tolerance),
                  "; try -fragment:mass_tolerance 20 -fragment:mass_tolerance_unit ppm");
  }
  return "";
}

std::string labelFault(const PeakSigns& signs, const Chemistry& chemistry) {
  const auto declares = [&](auto wanted) {
    return std::ranges::any_of(chemistry.modifications, wanted);
  };
  if (signs.reporter != Reporter::kNone && !declares([](const Modification& one) {
        return toDaltons(one.delta) >= kLightestIsobaricTag;
      })) {
    return signs.reporter == Reporter::kTmt
               ? "the spectra have the reporter ions of TMT, which is not declared; try -preset "
                 "tmt or tmtpro"
               : "the spectra have the reporter ions of iTRAQ, which is not declared; try "
                 "-modifications:discover";
  }
  if (!signs.lysine_label.empty() &&
      !declares([](const Modification& one) { return one.residue == 'K'; })) {
    return concat("the spectra seem to have ", signs.lysine_label,
                  " on lysine, which is not declared; try -modifications:discover");
  }
  return "";
}

std::string enzymeFault(const PeakSigns& signs, Specificity specificity, const CleavageRule& rule) {
  // The rule looks at two residues before a bond.
  constexpr std::string_view kBonds = "AKARA";
  const bool cuts = rule.cutsBefore(&kBonds[2]) || rule.cutsBefore(&kBonds[4]);
  if (!signs.looks_tryptic || cuts || specificity == Specificity::kNone) return "";
  return "many peptides end in K or R, but the enzyme cuts after neither; check -enzyme";
}

bool isHandful(std::span<const FirstHit* const> good, std::size_t searched) {
  if (good.empty() || (searched > kHandfulOfPeptides && 2 * good.size() < searched)) return false;
  std::set<std::uint64_t> peptides;
  return std::ranges::all_of(good, [&](const FirstHit* hit) {
    peptides.insert(hit->peptide);
    return peptides.size() <= kHandfulOfPeptides;
  });
}

void checkYield(const RunEvidence& run, std::span<const FirstHit* const> good,
                const Settings& settings, const Chemistry& chemistry, const Warn& warn) {
  const std::size_t searched = run.spectra_searched;
  const std::size_t identified =
      run.has_decoys
          ? static_cast<std::size_t>(std::ranges::count_if(good, &FirstHit::isIdentified))
          : good.size();
  const bool is_failing = searched >= kFewestToIdentify &&
                          fractionOf(identified, searched) < kLeastIdentifiedFraction &&
                          !isHandful(good, searched);
  // In a small run, good hits for a quarter of the spectra show that the settings suit.
  const bool lacks_good_hits = is_failing && 4 * good.size() < searched;

  std::vector<std::string> faults{calibrationFault(run.signs, good, lacks_good_hits, settings)};
  if (lacks_good_hits) {
    faults.push_back(labelFault(run.signs, chemistry));
    faults.push_back(enzymeFault(run.signs, settings.digestion.specificity, chemistry.cleavage));
  }
  faults.push_back(resolutionFault(run.signs.resolution, settings.fragment.tolerance));
  std::erase(faults, "");

  if (is_failing) {
    std::string text =
        concat(identified == 0 ? "none" : concat("only ", identified), " of ", searched,
               run.has_decoys ? " spectra are identified" : " spectra have a good hit");
    // Chance gives one spectrum in a hundred a good hit.
    const bool has_good_hits = good.size() >= 3 + searched / 40;
    if (identified == 0 && !settings.score.isCalibrated() &&
        good.size() < kHitsThatShowOnePercent && (has_good_hits || !lacks_good_hits)) {
      append(text, "; ", good.size(),
             " have a good hit, but so few can show an FDR of 1% only with -score:type calibrated");
    }
    if (lacks_good_hits && faults.empty()) {
      append(text, has_good_hits ? "; unless the sample is sparse, " : "; ",
             "check -database, -enzyme, the modifications, the ion types and both tolerances");
    } else if (lacks_good_hits) {
      append(text, "; check this likely cause: ", faults.front());
      faults.erase(faults.begin());
    }
    warn(text);
  }
  std::ranges::for_each(faults, warn);
}

void checkCommonestShift(const RunEvidence& run, std::size_t good, const Settings& settings,
                         const Warn& warn) {
  const double tolerance = settings.precursor.tolerance.daltonsAt(kUsualPrecursorDaltons);
  const auto shift = std::ranges::find_if(run.shifts, [&](const FrequentShift& one) {
    const bool is_searched =
        (settings.discovers && !one.name.empty()) ||
        std::ranges::any_of(settings.precursor.mass_offsets, [&](double offset) {
          return std::abs(offset - one.daltons) <= tolerance;
        });
    return !is_searched && one.sites.front().replaces.empty();
  });
  if (shift == run.shifts.end() || shift->spectra < kFewestToJudge ||
      static_cast<double>(shift->spectra) <=
          kLargestFractionOfOneShift * static_cast<double>(good)) {
    return;
  }
  warn(concat(shift->spectra, " spectra are shifted by ", withDecimals(shift->daltons, 3), " Da",
              shift->name.empty()
                  ? ", which has no name; it can be declared with -modifications:variable_masses"
                  : concat(" (", shift->name,
                           "); check the -modifications options, or set -modifications:discover")));
}

void checkFixedModifications(std::span<const FrequentShift> shifts, const Chemistry& chemistry,
                             const Warn& warn) {
  for (const FrequentShift& shift : shifts) {
    for (const ShiftSite& site : shift.sites) {
      if (shift.name.empty() || site.replaces.empty()) continue;
      std::string text =
          site.isBare() ? concat("the fixed modification '", site.replaces,
                                 "' is missing in about ", site.spectra, " spectra")
                        : concat("about ", site.spectra, " spectra have '", site.modification.name,
                                 "' in place of '", site.replaces, "'");
      const auto used =
          std::ranges::find(chemistry.modifications, site.replaces, &Modification::name);
      if (used == chemistry.modifications.end()) {
        append(text, ", so the search left ", site.replaces, " out");
      } else if (!used->isOnEverySite()) {
        append(text, ", so the search took ", site.replaces, " as variable");
      }
      warn(text + "; check -modifications:fixed");
    }
  }
}

}  // namespace

std::vector<std::string> warningsAbout(const RunEvidence& run, const Settings& settings,
                                       const Chemistry& chemistry) {
  std::vector<std::string> warnings;
  // Each file without spectra has a warning of its own.
  if (run.spectra_searched == 0) return warnings;
  const Warn warn = [&](const std::string& message) { warnings.push_back(message); };
  const std::vector<const FirstHit*> good = goodHitsOf(run, settings.score);
  checkYield(run, good, settings, chemistry, warn);
  if (!run.shifts.empty()) checkCommonestShift(run, good.size(), settings, warn);
  checkFixedModifications(run.shifts, chemistry, warn);
  return warnings;
}

}  // namespace prefilter
