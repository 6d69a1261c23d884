#include "identify/findings.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace prefilter {
namespace {

// With fewer, a fraction or a median says little.
constexpr std::size_t kFewestToJudge = 50;
constexpr double kLeastIdentifiedFraction = 0.05;
constexpr float kLooseFdr = 0.05F;
constexpr double kLargestFractionOfOneShift = 0.1;
// Fragment tolerances at m/z 1000 that suit only one kind of analyser.
constexpr double kNarrowDaltons = 0.1;
constexpr double kWideDaltons = 0.2;

// The commonest step in a ladder of fragment ions.
constexpr double kLeucineDaltons = 113.08406;
enum Margin : std::size_t { kRough, kNear, kExact, kSharp };
constexpr std::array kMarginDaltons{0.3, 0.1, 0.01, 0.005};
constexpr std::uint64_t kFewestSpacings = 100;
// Spacings that scatter over the rough window would put a thirtieth into the exact one.
constexpr double kMostExactAtLowResolution = 0.15;
constexpr double kLeastExactAtHighResolution = 0.3;
// Noise and reporter ions thin out the exact spacings too, but leave a spike, which an ion trap
// cannot give. This is its height over the spacings beside it; ion traps reach 1.5.
constexpr double kHighestSpikeAtLowResolution = 2;

double fractionOf(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

void checkFragmentTolerance(Resolution resolution, Tolerance tolerance, const Warn& warn) {
  const double daltons = tolerance.daltonsAt(1000);
  const std::string setting = concat(tolerance.value, tolerance.in_ppm ? " ppm" : " Da");
  if (resolution == Resolution::kLow && daltons <= kNarrowDaltons) {
    warn(concat("the spectra look like an ion trap's, but the fragment tolerance is ", setting,
                "; try -fragment:mass_tolerance 0.5 -fragment:mass_tolerance_unit Da"));
  } else if (resolution == Resolution::kHigh && daltons >= kWideDaltons) {
    warn(concat("the spectra have high resolution, but the fragment tolerance is ", setting,
                "; try -fragment:mass_tolerance 20 -fragment:mass_tolerance_unit ppm"));
  }
}

void checkPrecursorErrors(const FirstHits& hits, Tolerance tolerance, const Warn& warn) {
  std::vector<float> errors;
  for (const FirstHit& hit : hits) {
    if (hit.isIdentified() && hit.error_ppm) errors.push_back(*hit.error_ppm);
  }
  if (!tolerance.in_ppm || errors.size() < kFewestToJudge) return;
  std::ranges::sort(errors);
  const double median = errors[errors.size() / 2];
  if (std::abs(median) > tolerance.value / 2) {
    warn(concat("the precursor errors centre on ", withDecimals(median, 1),
                " ppm, near the edge of the window; recalibrate, or raise "
                "-precursor:mass_tolerance"));
  }
}

void checkIdentifications(const RunEvidence& run, const Warn& warn) {
  const std::size_t searched = run.spectra_searched;
  const auto identified =
      static_cast<std::size_t>(std::ranges::count_if(run.first_hits, &FirstHit::isIdentified));
  // A hundred hits are the fewest that can show an FDR of 1%.
  constexpr std::size_t kFewestToPass = 100;
  if (searched >= kFewestToPass && fractionOf(identified, searched) < kLeastIdentifiedFraction) {
    const auto likely =
        static_cast<std::size_t>(std::ranges::count_if(run.first_hits, [](const FirstHit& hit) {
          return !hit.is_decoy && hit.q_value <= kLooseFdr;
        }));
    const std::string cause =
        fractionOf(likely, searched) >= kLeastIdentifiedFraction && likely < 2 * kFewestToPass
            ? concat(likely, " pass an FDR of 5%, but so few hits can hardly show one of 1%")
            : "check -database, -enzyme, the fixed modifications, the ion types and both "
              "tolerances";
    warn(concat("only ", identified, " of ", searched, " spectra are identified; ", cause));
  }
  if (identified < kFewestToJudge || run.shifts.empty()) return;
  const FrequentShift& shift = run.shifts.front();
  if (fractionOf(shift.spectra, identified) > kLargestFractionOfOneShift) {
    warn(concat(shift.spectra, " spectra are shifted by ", withDecimals(shift.daltons, 3), " Da",
                shift.name.empty() ? "" : concat(" (", shift.name, ")"),
                "; check the -modifications options, or set -modifications:discover"));
  }
}

}  // namespace

void ResolutionGauge::add(const PreparedSpectrum& spectrum) {
  const std::vector<WeightedPeak>& peaks = spectrum.peaks;
  std::array<std::uint64_t, kMarginDaltons.size()> spacings{};
  for (const WeightedPeak& peak : peaks) {
    const double step = peak.mz + kLeucineDaltons;
    std::span within(peaks);
    for (std::size_t margin = 0; margin < spacings.size() && !within.empty(); ++margin) {
      within = {
          std::ranges::lower_bound(within, step - kMarginDaltons[margin], {}, &WeightedPeak::mz),
          std::ranges::upper_bound(within, step + kMarginDaltons[margin], {}, &WeightedPeak::mz)};
      spacings[margin] += within.size();
    }
  }
  for (std::size_t margin = 0; margin < spacings.size(); ++margin)
    spacings_[margin] += spacings[margin];
  ++stated_[static_cast<std::size_t>(spectrum.stated_resolution)];
}

Resolution ResolutionGauge::resolution() const {
  const auto mostState = [&](Resolution resolution) {
    return 2 * stated_[static_cast<std::size_t>(resolution)] > stated_[0] + stated_[1] + stated_[2];
  };
  const double exact = fractionOf(spacings_[kExact], std::max<std::uint64_t>(spacings_[kRough], 1));
  const bool can_judge = spacings_[kRough] >= kFewestSpacings;
  // A converter may have dropped an analyser, so where the two disagree nothing is advised.
  if (can_judge && exact >= kLeastExactAtHighResolution) {
    return mostState(Resolution::kLow) ? Resolution::kUnknown : Resolution::kHigh;
  }
  if (mostState(Resolution::kHigh)) return Resolution::kUnknown;
  const double spike = static_cast<double>(spacings_[kSharp]) / kMarginDaltons[kSharp];
  const double beside = static_cast<double>(spacings_[kNear] - spacings_[kExact]) /
                        (kMarginDaltons[kNear] - kMarginDaltons[kExact]);
  const bool looks_low = can_judge && exact <= kMostExactAtLowResolution &&
                         spike <= kHighestSpikeAtLowResolution * beside;
  return looks_low || mostState(Resolution::kLow) ? Resolution::kLow : Resolution::kUnknown;
}

std::vector<std::string> warningsAbout(const RunEvidence& run, const Settings& settings) {
  std::vector<std::string> warnings;
  const Warn warn = [&](const std::string& message) { warnings.push_back(message); };
  if (!run.has_decoys) warn("the search had no decoys, so it has no q-values");
  checkFragmentTolerance(run.resolution, settings.fragment.tolerance, warn);
  checkPrecursorErrors(run.first_hits, settings.precursor.tolerance, warn);
  if (run.has_decoys) checkIdentifications(run, warn);
  return warnings;
}

void warnOfReplacedModifications(std::span<const FrequentShift> shifts, const Warn& warn) {
  for (const FrequentShift& shift : shifts) {
    for (const ShiftSite& site : shift.sites) {
      if (shift.name.empty() || site.replaces.empty()) continue;
      warn(concat("about ", site.spectra, " spectra have '", site.modification.name,
                  "' in place of '", site.replaces, "'; check -modifications:fixed"));
    }
  }
}

}  // namespace prefilter
