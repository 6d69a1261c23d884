#include "identify/findings.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace prefilter {
namespace {

// With fewer, a fraction or a median says little.
constexpr std::size_t kFewestToJudge = 50;
constexpr double kLeastIdentifiedFraction = 0.05;
constexpr double kLargestFractionOfOneShift = 0.1;
constexpr float kShiftWidthDaltons = 0.02F;
constexpr std::size_t kShiftsListed = 10;
// Fragment tolerances at m/z 1000 that suit only one kind of analyser.
constexpr double kNarrowDaltons = 0.1;
constexpr double kWideDaltons = 0.2;

double fractionOf(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// Takes the fullest narrow window of shifts, again and again.
std::vector<CommonShift> commonShifts(std::span<const FirstHit> identified) {
  std::vector<float> shifts;
  for (const FirstHit& hit : identified) {
    if (hit.shift != 0) shifts.push_back(hit.shift);
  }
  std::ranges::sort(shifts);
  std::vector<CommonShift> common;
  while (common.size() < kShiftsListed) {
    auto fullest = shifts.begin();
    std::ptrdiff_t count = 0;
    for (auto first = shifts.begin(); first != shifts.end(); ++first) {
      const auto last = std::upper_bound(first, shifts.end(), *first + kShiftWidthDaltons);
      if (last - first <= count) continue;
      fullest = first;
      count = last - first;
    }
    if (count < 2) break;
    common.push_back({fullest[count / 2], static_cast<std::size_t>(count)});
    shifts.erase(fullest, fullest + count);
  }
  return common;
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

void checkPrecursorErrors(std::span<const FirstHit> identified, Tolerance tolerance,
                          const Warn& warn) {
  std::vector<float> errors;
  for (const FirstHit& hit : identified) {
    if (hit.error_ppm) errors.push_back(*hit.error_ppm);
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

void checkIdentifications(const Findings& findings, std::size_t searched, const Warn& warn) {
  const std::size_t identified = findings.identified.size();
  if (searched >= kFewestToJudge && fractionOf(identified, searched) < kLeastIdentifiedFraction) {
    warn(concat("only ", identified, " of ", searched,
                " spectra are identified; check -database, -enzyme, the fixed modifications, the "
                "ion types and both tolerances"));
  }
  if (identified < kFewestToJudge || findings.shifts.empty()) return;
  const CommonShift shift = findings.shifts.front();
  if (fractionOf(shift.count, identified) > kLargestFractionOfOneShift) {
    warn(concat(shift.count, " of ", identified, " identifications are shifted by ",
                withDecimals(shift.daltons, 3), " Da; check the -modifications options"));
  }
}

}  // namespace

Findings examine(const RunStatistics& statistics, const Settings& settings,
                 std::size_t spectra_searched, bool has_decoys) {
  Findings findings;
  findings.first_hits = statistics.firstHits();
  findings.stride = statistics.stride();
  findings.has_decoys = has_decoys;
  findings.identified = identifiedAt(kUsualFdr, findings.first_hits);
  findings.shifts = commonShifts(findings.identified);

  const Warn warn = [&](const std::string& message) { findings.warnings.push_back(message); };
  if (!has_decoys) warn("the search had no decoys, so the report has no q-values");
  checkFragmentTolerance(statistics.fragmentResolution(), settings.fragment.tolerance, warn);
  checkPrecursorErrors(findings.identified, settings.precursor.tolerance, warn);
  checkIdentifications(findings, spectra_searched / findings.stride, warn);
  return findings;
}

}  // namespace prefilter
