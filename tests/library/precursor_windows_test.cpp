#include <gtest/gtest.h>

#include <tuple>

#include "spectra/precursor_windows.h"

namespace prefilter {
namespace {

/// A precursor that weighs 2,000 Da if its charge is 2.
Spectrum precursorWith(std::vector<int> charges) {
  Spectrum spectrum;
  spectrum.precursor_mz = 1000 + kProtonDaltons;
  spectrum.charges = std::move(charges);
  return spectrum;
}

bool allows(const PrecursorOptions& options, const Spectrum& spectrum, double daltons) {
  bool allowed = false;
  PrecursorWindows(options).forEachRange(
      spectrum, [&](MassRange range) { allowed = allowed || range.contains(toMass(daltons)); });
  return allowed;
}

TEST(PrecursorWindows, ClosedModeKeepsToTheToleranceAroundEachIsotope) {
  const Spectrum spectrum = precursorWith({2});
  for (const double daltons : {1999.9601, 2000.0399, 1998.9567, 1999.0366}) {
    EXPECT_TRUE(allows({}, spectrum, daltons)) << daltons;
  }
  for (const double daltons : {1999.9599, 2000.0401, 1998.9566, 2001.0034, 3000.0}) {
    EXPECT_FALSE(allows({}, spectrum, daltons)) << daltons;
  }
}

TEST(PrecursorWindows, OffsetsAndTheOpenWindowAreObservedLessPeptideMass) {
  const Spectrum spectrum = precursorWith({2});
  PrecursorOptions options;
  options.mass_offsets = {600};
  EXPECT_TRUE(allows(options, spectrum, 2000));
  EXPECT_TRUE(allows(options, spectrum, 1400));
  EXPECT_FALSE(allows(options, spectrum, 2600));

  options.mode = PrecursorMode::kOpen;
  for (const double daltons : {1400.0, 1500.001, 2149.999}) {
    EXPECT_TRUE(allows(options, spectrum, daltons)) << daltons;
  }
  EXPECT_FALSE(allows(options, spectrum, 1499.999));
  EXPECT_FALSE(allows(options, spectrum, 2150.001));
}

TEST(PrecursorWindows, IsolationModeTakesEachWindowAtEveryCharge) {
  const PrecursorOptions options{.mode = PrecursorMode::kIsolation,
                                 .tolerance = {},
                                 .isotope_errors = {0},
                                 .mass_offsets = {}};
  Spectrum spectrum = precursorWith({5});
  spectrum.isolation_windows = {{1001 + kProtonDaltons, 1003 + kProtonDaltons},
                                {300 + kProtonDaltons, 310 + kProtonDaltons}};
  for (const double daltons : {2002.01, 2005.99, 3003.01, 4011.99, 5014.99, 619.99, 5000.0}) {
    EXPECT_TRUE(allows(options, spectrum, daltons)) << daltons;
  }
  for (const double daltons : {1002.0, 2000.0, 2001.99, 2006.01, 6012.0, 620.01}) {
    EXPECT_FALSE(allows(options, spectrum, daltons)) << daltons;
  }

  spectrum.isolation_windows.clear();
  EXPECT_TRUE(allows(options, spectrum, 1998.01));
  EXPECT_FALSE(allows(options, spectrum, 1997.99));
}

TEST(PrecursorWindows, ExplainACoisolatedPeptideInThePlainestWay) {
  const PrecursorWindows windows(
      {.mode = PrecursorMode::kIsolation, .tolerance = {}, .mass_offsets = {80}});
  const auto fitOf = [&](double daltons) {
    const PrecursorFit fit = windows.fit(precursorWith({2}), toMass(daltons));
    return std::tuple(fit.is_coisolated, fit.charge, fit.isotope_error, fit.mass_offset);
  };
  EXPECT_EQ(fitOf(2000), std::tuple(false, 2, 0, 0));
  EXPECT_EQ(fitOf(2000.5), std::tuple(true, 2, 0, 0));
  EXPECT_EQ(fitOf(3001), std::tuple(true, 3, 0, 0));
  EXPECT_EQ(fitOf(1997.5), std::tuple(true, 2, 1, 0));
  EXPECT_EQ(fitOf(1921.5), std::tuple(true, 2, 0, 80));
}

TEST(PrecursorWindows, TryTheConfiguredChargesOnlyWhereNoneIsStated) {
  EXPECT_TRUE(allows({}, precursorWith({1}), 1000));
  EXPECT_FALSE(allows({}, precursorWith({1}), 2000));
  EXPECT_TRUE(allows({}, precursorWith({2, 5}), 5000));
  EXPECT_TRUE(allows({}, precursorWith({}), 4000));
  EXPECT_FALSE(allows({}, precursorWith({}), 5000));
}

TEST(PrecursorWindows, OnlyModeOffSearchesWithoutAPrecursor) {
  PrecursorOptions options;
  EXPECT_FALSE(PrecursorWindows(options).canSearch({}));
  options.mode = PrecursorMode::kOff;
  EXPECT_TRUE(PrecursorWindows(options).canSearch({}));
  EXPECT_TRUE(allows(options, {}, 123));
}

TEST(PrecursorWindows, GiveEachHitTheChargeAndIsotopeThatFit) {
  PrecursorOptions options;
  const PrecursorFit fit =
      PrecursorWindows(options).fit(precursorWith({}), toMass(3000 - kIsotopeDaltons - 0.015));
  EXPECT_EQ(fit.charge, 3);
  EXPECT_EQ(fit.isotope_error, 1);
  EXPECT_NEAR(fit.error_ppm, 5, 1e-3);

  // Charge 2 is nearer, at -400 Da, but only charge 3 is within the window.
  options.mode = PrecursorMode::kOpen;
  options.open_max = 700;
  const PrecursorFit open = PrecursorWindows(options).fit(precursorWith({}), toMass(2400));
  EXPECT_EQ(open.charge, 3);
  EXPECT_NEAR(open.mass_difference, 600, 1e-6);
}

}  // namespace
}  // namespace prefilter
