#include "identify/rank/hypotheses.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "identify/rank/common_shifts.h"
#include "identify/rank/phosphate.h"

namespace prefilter {
namespace {

// What a spectrum is before its ions are seen. They are set by reason, since the references that
// the weights were fitted to have no unknown shifts.
constexpr float kUnshiftedFrequency = 0.6F;
constexpr float kUncommonShiftFrequency = 0.15F;
constexpr float kUncommonShiftRangeDaltons = 650;
// A peptide has about so many sites for a common shift.
constexpr float kUsualSites = 2;
constexpr float kIsotopeErrorPrior = -1.5F;
constexpr float kOffsetPrior = -2;
constexpr float kCoisolatedPrior = -4;
constexpr float kSemiSpecificPrior = -2.5F;
// Most phosphates lie on serine. This decides only where the ions do not, since a sample may be
// enriched for others.
constexpr float kRarerPhosphositePrior = -0.25F;

/// Most errors lie within a third of a tolerance, but a badly calibrated run must not be lost.
float precursorErrorPrior(double tolerances) {
  return -std::log(static_cast<float>(1 + 9 * tolerances * tolerances));
}

float isotopePrior(int error) { return kIsotopeErrorPrior * static_cast<float>(std::abs(error)); }

bool tellsLeucinesApart(const CleavageRule& rule) {
  for (char first = 'A'; first <= 'Z'; ++first) {
    for (char second = 'A'; second <= 'Z'; ++second) {
      const auto cutsWith = [&](char leucine) {
        const std::array text{first, second, leucine, first, second};
        return std::array{rule.cutsBefore(&text[2]), rule.cutsBefore(&text[3]),
                          rule.cutsBefore(&text[4])};
      };
      if (cutsWith('I') != cutsWith('L')) return true;
    }
  }
  return false;
}

/// Those that the peptide has free for the shift.
SiteSet freeSites(const CommonShift& shift, const Peptide& peptide, const Alphabet& alphabet) {
  SiteSet sites = 0;
  for (const Symbol symbol : peptide.symbols.subspan(1, peptide.length())) {
    const char letter = alphabet.letter(symbol);
    if (shift.residues.find(letter) != std::string_view::npos && !alphabet.isModified(symbol))
      sites |= sitesOf(letter);
  }
  const bool suits_first = shift.first_residues == "X" ||
                           shift.first_residues.starts_with(alphabet.letter(peptide.symbols[1]));
  if (suits_first && !alphabet.isModified(peptide.symbols.front())) sites |= kFirstResidue;
  return sites;
}

/// `error` is the precursor's, in tolerances.
FitHypothesis withinWindow(const PrecursorFit& fit, double error, std::size_t length) {
  float prior = isotopePrior(fit.isotope_error) +
                (fit.is_coisolated ? kCoisolatedPrior : precursorErrorPrior(error));
  const bool has_offset = fit.mass_offset != 0;
  if (has_offset) prior += kOffsetPrior - std::log(static_cast<float>(length));
  return {{fit.mass_offset, has_offset ? kAnySite : 0, prior}, fit, fit.isotope_error, true};
}

FitHypothesis withUncommonShift(const PrecursorFit& fit, double tolerance, std::size_t length) {
  // The chance that such a shift falls into as narrow a window as the others do.
  const auto window = static_cast<float>(std::min(1.0, tolerance)) / kUncommonShiftRangeDaltons;
  const float prior =
      std::log(kUncommonShiftFrequency / kUnshiftedFrequency * window / static_cast<float>(length));
  // A file may state any precursor, but arithmetic on the shift must stay finite.
  return {{std::clamp(fit.mass_difference, -1e9, 1e9), kAnySite, prior}, fit};
}

}  // namespace

HypothesisLister::HypothesisLister(const SearchSpace& space, const SearchMethod& method)
    : space_(space),
      method_(method),
      enzyme_tells_leucines_(tellsLeucinesApart(space.chemistry.cleavage)) {
  for (std::size_t i = 0; i < is_rarer_phosphosite_.size(); ++i) {
    const auto symbol = static_cast<Symbol>(i);
    is_rarer_phosphosite_[i] =
        isPhosphorylated(symbol, space.alphabet) && space.alphabet.letter(symbol) != 'S';
  }
}

std::span<const FitHypothesis> HypothesisLister::list(const SpectrumHeader& spectrum,
                                                      const Peptide& peptide) {
  hypotheses_.clear();
  method_.windows.forEachFit(spectrum, peptide.mass,
                             [&](const PrecursorFit& fit) { addForFit(spectrum, peptide, fit); });
  const float prior = priorOf(peptide);
  const int missed_cleavages = missedCleavages(peptide);
  for (FitHypothesis& hypothesis : hypotheses_) {
    hypothesis.prior += prior;
    hypothesis.charge = hypothesis.fit.charge;
    hypothesis.missed_cleavages = missed_cleavages;
  }
  return hypotheses_;
}

int HypothesisLister::missedCleavages(const Peptide& peptide) const {
  if (space_.digestion.specificity == Specificity::kNone) return 0;
  const auto cutsIn = [&](const char* residues) {
    return space_.chemistry.cleavage.missedCleavagesIn({residues, peptide.length()});
  };
  // The symbols spare a look at the proteins, but have L for I.
  if (!enzyme_tells_leucines_) {
    std::array<char, kLongestPeptide + 2> letters;
    std::ranges::transform(peptide.symbols, letters.begin(),
                           [&](Symbol symbol) { return space_.alphabet.letter(symbol); });
    return cutsIn(&letters[1]);
  }
  int fewest = kLongestPeptide;
  for (const Position start : peptide.positions) {
    fewest = std::min(fewest, cutsIn(&space_.database.residues()[start]));
  }
  return fewest;
}

bool HypothesisLister::isFullySpecific(const Peptide& peptide) const {
  const auto isCut = [&](Position position) {
    const char* const residue = &space_.database.residues()[position];
    return residue[-1] == kChainEnd || residue[0] == kChainEnd ||
           (space_.digestion.clip_methionine && residue[-1] == 'M' && residue[-2] == kChainEnd) ||
           space_.chemistry.cleavage.cutsBefore(residue);
  };
  return std::ranges::any_of(peptide.positions, [&](Position start) {
    return isCut(start) && isCut(start + peptide.length());
  });
}

float HypothesisLister::priorOf(const Peptide& peptide) const {
  const bool is_semi_specific =
      space_.digestion.specificity == Specificity::kSemi && !isFullySpecific(peptide);
  const auto rarer_sites = std::ranges::count_if(
      peptide.symbols, [&](Symbol symbol) { return is_rarer_phosphosite_[symbol]; });
  return (is_semi_specific ? kSemiSpecificPrior : 0) +
         kRarerPhosphositePrior * static_cast<float>(rarer_sites);
}

void HypothesisLister::addForFit(const SpectrumHeader& spectrum, const Peptide& peptide,
                                 const PrecursorFit& fit) {
  if (!spectrum.hasPrecursor()) {
    hypotheses_.push_back({{}, fit, 0, true});
    return;
  }
  const PrecursorOptions& options = method_.settings.precursor;
  const double observed = (spectrum.precursor_mz - kProtonDaltons) * fit.charge;
  const double tolerance = std::max(1e-6, options.tolerance.daltonsAt(observed));
  hypotheses_.push_back(
      fit.within_tolerance || fit.is_coisolated
          ? withinWindow(fit, fit.error_ppm * 1e-6 * observed / tolerance, peptide.length())
          : withUncommonShift(fit, tolerance, peptide.length()));
  if (options.allowsAnyShift()) addCommonShifts(peptide, fit, tolerance);
}

void HypothesisLister::addCommonShifts(const Peptide& peptide, const PrecursorFit& fit,
                                       double tolerance) {
  const Settings& settings = method_.settings;
  for (const int isotope_error : settings.precursor.isotope_errors) {
    const double shift = fit.mass_difference - isotope_error * kIsotopeDaltons;
    for (const auto* common =
             std::ranges::lower_bound(kCommonShifts, shift - tolerance, {}, &CommonShift::daltons);
         common != kCommonShifts.end() && common->daltons <= shift + tolerance; ++common) {
      // The ions could not tell it from none.
      if (std::abs(common->daltons) < 2 * settings.fragment.tolerance.daltonsAt(500)) continue;
      const SiteSet sites = freeSites(*common, peptide, space_.alphabet);
      if (sites == 0) continue;
      const float prior = std::log(common->frequency / kUnshiftedFrequency / kUsualSites) +
                          isotopePrior(isotope_error) +
                          precursorErrorPrior((shift - common->daltons) / tolerance);
      hypotheses_.push_back({{common->daltons, sites, prior}, fit, isotope_error});
    }
  }
}

}  // namespace prefilter
