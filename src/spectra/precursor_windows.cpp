#include "spectra/precursor_windows.h"

#include <cmath>
#include <tuple>

namespace prefilter {

PrecursorWindows::PrecursorWindows(const PrecursorOptions& options) : options_(options) {
  for (int charge = options.min_charge; charge <= options.max_charge; ++charge) {
    assumed_charges_.push_back(charge);
  }
  for (const int isotope_error : options.isotope_errors) {
    shifts_.push_back({isotope_error, 0});
    for (const double offset : options.mass_offsets) shifts_.push_back({isotope_error, offset});
  }
}

MassRange PrecursorWindows::isolatedRange(MzRange window, int charge, const Shift& shift) {
  const auto massAt = [&](double mz) {
    return toMass((mz - kProtonDaltons) * charge - shift.daltons());
  };
  return {massAt(window.low), massAt(window.high)};
}

MassRange PrecursorWindows::openRange(double observed) const {
  return {toMass(observed - options_.open_max), toMass(observed - options_.open_min)};
}

MassRange PrecursorWindows::closedRange(double observed, const Shift& shift) const {
  const double centre = observed - shift.daltons();
  const double half_width = options_.tolerance.daltonsAt(observed);
  return {toMass(centre - half_width), toMass(centre + half_width)};
}

PrecursorFit PrecursorWindows::fit(const SpectrumHeader& spectrum, Mass peptide) const {
  if (!spectrum.hasPrecursor()) {
    return {.charge = spectrum.charges.empty() ? 0 : spectrum.charges.front()};
  }
  const auto badness = [&](const PrecursorFit& fit) {
    const bool in_open_window = openRange(neutralDaltons(spectrum, fit.charge)).contains(peptide);
    return std::tuple(!fit.within_tolerance,
                      options_.mode == PrecursorMode::kOpen && !in_open_window,
                      std::abs(fit.within_tolerance ? fit.error_ppm : fit.mass_difference));
  };
  const std::vector<int>& charges = chargesOf(spectrum);
  PrecursorFit best = fitAtCharge(spectrum, charges.front(), peptide);
  for (std::size_t i = 1; i < charges.size(); ++i) {
    const PrecursorFit other = fitAtCharge(spectrum, charges[i], peptide);
    if (badness(other) < badness(best)) best = other;
  }
  if (best.within_tolerance || options_.mode != PrecursorMode::kIsolation) return best;
  return fitAsCoisolated(spectrum, peptide);
}

/// Nothing measures such an ion's m/z, so the plainest explanation is taken.
PrecursorFit PrecursorWindows::fitAsCoisolated(const SpectrumHeader& spectrum, Mass peptide) const {
  const auto oddness = [](const PrecursorFit& fit) {
    return std::tuple(!fit.is_coisolated, fit.mass_offset != 0, std::abs(fit.isotope_error));
  };
  PrecursorFit best;
  forEachIsolatedRange(spectrum, [&](MassRange range, int charge, const Shift& shift) {
    const PrecursorFit fit{.charge = charge,
                           .mass_difference = neutralDaltons(spectrum, charge) - toDaltons(peptide),
                           .is_coisolated = true,
                           .isotope_error = shift.isotope_error,
                           .mass_offset = shift.mass_offset};
    if (range.contains(peptide) && oddness(fit) < oddness(best)) best = fit;
  });
  return best;
}

PrecursorFit PrecursorWindows::fitAtCharge(const SpectrumHeader& spectrum, int charge,
                                           Mass peptide) const {
  const double observed = neutralDaltons(spectrum, charge);
  PrecursorFit fit{.charge = charge, .mass_difference = observed - toDaltons(peptide)};
  for (const Shift& shift : shifts_) {
    if (!closedRange(observed, shift).contains(peptide)) continue;
    const double error_ppm = (fit.mass_difference - shift.daltons()) / observed * 1e6;
    if (fit.within_tolerance && std::abs(error_ppm) >= std::abs(fit.error_ppm)) continue;
    fit.within_tolerance = true;
    fit.isotope_error = shift.isotope_error;
    fit.mass_offset = shift.mass_offset;
    fit.error_ppm = error_ppm;
  }
  return fit;
}

}  // namespace prefilter
