#include "identify/rank/match_scorer.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <string_view>

#include "identify/rank/common_shifts.h"
#include "identify/rank/fitted_models.h"
#include "identify/rank/phosphate.h"
#include "spectra/peak_selection.h"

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
constexpr float kImpossible = -1e9F;

// Until the site is chosen, this stands for the runs, pairs and accuracy that an ion adds to.
constexpr float kWorthOfCompany = 0.5F;

// In squared tolerances: the variance of errors that says nothing, which two ions are taken to
// have.
constexpr float kPlainVariance = 0.15F;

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

/// The cue of a cleavage after a residue. kMatch stands for none.
constexpr auto kCueAfter = [] {
  std::array<Cue, 'Z' + 1> cues{};
  cues['P'] = Cue::kAfterProline;
  cues['D'] = cues['E'] = Cue::kAfterAcidic;
  cues['G'] = cues['S'] = Cue::kAfterSmall;
  cues['I'] = cues['L'] = cues['V'] = Cue::kAfterAliphatic;
  return cues;
}();

/// The two ways to add up cues: weighted, for the score, and each for itself, for the fit.
struct WeightedSum {
  const CueValues& weights;
  float total = 0;

  void add(Cue cue, Terminus terminus, float amount) {
    total += weights.at(cue, terminus) * amount;
  }
  void add(const PeakTable::Reading& reading, Terminus terminus) {
    total += reading.worth[terminus];
  }
};

struct CueSum : CueValues {
  using CueValues::add;
  void add(const PeakTable::Reading& reading, Terminus terminus) {
    for (std::size_t cue = 0; cue < reading.cues.size(); ++cue) {
      add(static_cast<Cue>(cue), terminus, reading.cues[cue]);
    }
  }
};

}  // namespace

const MatchModel& matchModelFor(const Settings& settings) {
  return resolvesIsotopes(settings.fragment.tolerance) ? kHighResolutionModel : kLowResolutionModel;
}

MatchScorer::MatchScorer(const SearchSpace& space, const SearchMethod& method)
    : space_(space),
      method_(method),
      weights_(matchModelFor(method.settings).weights),
      peaks_(method.settings.fragment.tolerance, weights_),
      enzyme_tells_leucines_(tellsLeucinesApart(space.chemistry.cleavage)) {
  for (std::size_t i = 0; i < traits_.size(); ++i) {
    const auto symbol = static_cast<Symbol>(i);
    const char letter = space.alphabet.letter(symbol);
    traits_[i] = {toDaltons(space.alphabet.mass(symbol)), letter,
                  letter == 'K' || letter == 'R' || letter == 'H',
                  space.alphabet.isVariable(symbol), isPhosphorylated(symbol, space.alphabet)};
  }
}

void MatchScorer::setSpectrum(const PreparedSpectrum& spectrum) {
  spectrum_ = &spectrum;
  peaks_.assign(spectrum);
  series_.clear();
  // A peak that two ions could explain goes to the first, so y comes before b.
  for (const IonType type :
       std::views::reverse(method_.settings.fragment.ionTypesFor(spectrum.activation))) {
    const Mass offset = space_.chemistry.ion_offsets[static_cast<std::size_t>(type)];
    series_.push_back({toDaltons(offset) + kProtonDaltons,
                       holdsNTerminus(type) ? kNTerminus : kCTerminus, !comesFromElectrons(type)});
  }
}

void MatchScorer::setPeptide(const Peptide& peptide) {
  symbols_ = peptide.symbols;
  length_ = peptide.length();
  double daltons = 0;
  int basic = 0;
  int variable = 0;
  int phosphates = 0;
  for (std::size_t i = 0; const Symbol symbol : peptide.symbols) {
    const SymbolTraits traits = traits_[symbol];
    letters_[i] = traits.letter;
    daltons_before_[i] = daltons += traits.daltons;
    basic_before_[i++] = basic += traits.is_basic ? 1 : 0;
    variable += traits.is_variable ? 1 : 0;
    phosphates += traits.is_phosphorylated ? 1 : 0;
  }
  phosphates_ = phosphates;
  variable_modifications_ = variable;

  const Specificity specificity = space_.digestion.specificity;
  missed_cleavages_ = specificity == Specificity::kNone ? 0 : missedCleavages(peptide);
  peptide_prior_ =
      specificity == Specificity::kSemi && !isFullySpecific(peptide) ? kSemiSpecificPrior : 0;
  for (std::size_t i = 1; phosphates > 0 && i <= length_; ++i) {
    if (traits_[symbols_[i]].is_phosphorylated && letters_[i] != 'S')
      peptide_prior_ += kRarerPhosphositePrior;
  }

  unshifted_ions_ = 0;
  matchIons(0);
  unshifted_ions_ = ions_.size();
}

int MatchScorer::missedCleavages(const Peptide& peptide) const {
  const auto cutsIn = [&](const char* residues) {
    int cuts = 0;
    for (std::size_t i = 1; i < length_; ++i) {
      cuts += space_.chemistry.cleavage.cutsBefore(&residues[i]) ? 1 : 0;
    }
    return cuts;
  };
  // The symbols spare a look at the proteins, but have L for I.
  if (!enzyme_tells_leucines_) return cutsIn(&letters_[1]);
  int fewest = kLongestPeptide;
  for (const Position start : peptide.positions) {
    fewest = std::min(fewest, cutsIn(&space_.database.residues()[start]));
  }
  return fewest;
}

bool MatchScorer::isFullySpecific(const Peptide& peptide) const {
  const auto isCut = [&](Position position) {
    const char* const residue = &space_.database.residues()[position];
    return residue[-1] == kChainEnd || residue[0] == kChainEnd ||
           (space_.digestion.clip_methionine && residue[-1] == 'M' && residue[-2] == kChainEnd) ||
           space_.chemistry.cleavage.cutsBefore(residue);
  };
  return std::ranges::any_of(
      peptide.positions, [&](Position start) { return isCut(start) && isCut(start + length_); });
}

void MatchScorer::matchIons(double shift) {
  ions_.resize(unshifted_ions_);
  for (std::size_t s = 0; s < series_.size(); ++s) {
    const Terminus terminus = series_[s].terminus;
    const double sign = terminus == kNTerminus ? 1 : -1;
    const double start =
        series_[s].offset + shift + (terminus == kNTerminus ? 0 : daltons_before_[length_ + 1]);
    // Without a branch, since no processor can predict which ions have a peak.
    BySymbol<std::uint16_t> bonds;
    std::size_t count = 0;
    for (std::size_t bond = 1; bond < length_; ++bond) {
      bonds[count] = static_cast<std::uint16_t>(bond);
      count += peaks_.mayHave(start + sign * daltons_before_[bond]) ? 1 : 0;
    }
    for (const std::size_t bond : std::span(bonds).first(count)) {
      addIfMatched(s, bond, start + sign * daltons_before_[bond], shift != 0);
    }
    if (phosphates_ == 0 || !series_[s].has_preferences) continue;
    // An ion that has lost phosphoric acid stands in for the whole one, where that has no peak.
    for (std::size_t bond = 1; bond < length_; ++bond) {
      const double mz = start + sign * daltons_before_[bond];
      if (peaks_.mayHave(mz - kPhosphoricAcidDaltons) && holdsLabilePhosphate(terminus, bond) &&
          peaks_.find(mz, terminus).reading == nullptr) {
        addIfMatched(s, bond, mz - kPhosphoricAcidDaltons, shift != 0);
      }
    }
  }
}

inline void MatchScorer::addIfMatched(std::size_t series, std::size_t bond, double mz,
                                      bool is_shifted) {
  Ion ion{peaks_.find(mz, series_[series].terminus), 0, static_cast<std::uint8_t>(series),
          static_cast<std::uint8_t>(bond), is_shifted};
  if (ion.found.reading == nullptr) return;
  WeightedSum sum{weights_};
  addIonCues(ion, sum);
  ion.worth = sum.total;
  ions_.push_back(ion);
}

bool MatchScorer::holdsLabilePhosphate(Terminus terminus, std::size_t bond) const {
  return std::ranges::any_of(
      terminus == kNTerminus ? symbols_.first(bond + 1) : symbols_.subspan(bond + 1),
      [&](Symbol symbol) { return losesPhosphoricAcid(symbol, space_.alphabet); });
}

template <typename Sum>
void MatchScorer::addIonCues(const Ion& ion, Sum& sum) const {
  const auto [offset, terminus, has_preferences] = series_[ion.series];
  const auto addIf = [&, terminus = terminus](Cue cue, bool holds) {
    sum.add(cue, terminus, holds ? 1.0F : 0.0F);
  };
  const std::size_t residues = terminus == kNTerminus ? ion.bond : length_ - ion.bond;
  const int basic = basic_before_[ion.bond];
  const Cue after = kCueAfter[static_cast<unsigned char>(letters_[ion.bond])];

  sum.add(*ion.found.reading, terminus);
  sum.add(Cue::kSquaredError, kNTerminus, ion.found.error * ion.found.error);
  addIf(Cue::kOneResidue, residues == 1);
  addIf(Cue::kTwoResidues, residues == 2);
  addIf(Cue::kHoldsBasicResidue,
        terminus == kNTerminus ? basic > 0 : basic < basic_before_[length_]);
  addIf(Cue::kBeforeProline, has_preferences && letters_[ion.bond + 1] == 'P');
  addIf(after, has_preferences && after != Cue::kMatch);
}

/// An ion is shifted if and only if it holds the site.
bool MatchScorer::isPresent(const Ion& ion, std::size_t site) const {
  return ion.is_shifted ==
         (site != kNoSite && (site < ion.bond) == (series_[ion.series].terminus == kNTerminus));
}

template <typename Sum>
void MatchScorer::addCues(std::size_t site, int charge, Sum& sum) {
  const auto add = [&](Cue cue, auto amount) {
    sum.add(cue, kNTerminus, static_cast<float>(amount));
  };
  std::fill_n(series_at_bond_.begin(), length_ + 1, 0);
  std::bitset<PeakTable::kMostPeaks> is_taken;
  float count = 0;
  float errors = 0;
  float squared_errors = 0;
  for (const Ion& ion : ions_) {
    if (!isPresent(ion, site) || is_taken[ion.found.reading->peak]) continue;
    is_taken[ion.found.reading->peak] = true;
    if constexpr (std::is_same_v<Sum, WeightedSum>) {
      sum.total += ion.worth;
    } else {
      addIonCues(ion, sum);
    }
    const auto bit = static_cast<std::uint16_t>(1U << ion.series);
    series_at_bond_[ion.bond] |= bit;
    const int neighbours =
        ((series_at_bond_[ion.bond - 1] & bit) + (series_at_bond_[ion.bond + 1] & bit)) >>
        ion.series;
    sum.add(Cue::kExtendsRun, series_[ion.series].terminus, static_cast<float>(neighbours));
    ++count;
    errors += ion.found.error;
    squared_errors += ion.found.error * ion.found.error;
  }
  // Right ions share the instrument's offset, whatever that is.
  if (count > 1) {
    const float variance =
        (squared_errors - errors * errors / count + 2 * kPlainVariance) / (count + 2);
    add(Cue::kErrorsAgree, (1 - count) / 2 * std::log(variance / kPlainVariance));
  }

  int bonds_with_several = 0;
  // The first bond has none before it.
  int gaps = length_ > 1 && series_at_bond_[1] == 0 ? -1 : 0;
  for (std::size_t bond = 1; bond < length_; ++bond) {
    const unsigned here = series_at_bond_[bond];
    bonds_with_several += (here & (here - 1)) != 0 ? 1 : 0;
    gaps += (here | series_at_bond_[bond - 1]) == 0 ? 1 : 0;
  }
  add(Cue::kBothIons, bonds_with_several);
  add(Cue::kGap, gaps);
  add(Cue::kBond, length_ - 1);
  add(Cue::kBondAtHighCharge, charge >= 3 ? length_ - 1 : 0);
  add(Cue::kMissedCleavage, missed_cleavages_);
  add(Cue::kVariableModification, variable_modifications_);
  // The N-terminus and each basic residue take a proton.
  add(Cue::kUnexpectedCharge, charge == 0 ? 0 : std::abs(charge - 1 - basic_before_[length_]));
}

float MatchScorer::place(Hypothesis& hypothesis) {
  matchIons(hypothesis.shift);
  // Moving the site past a bond takes the shift from its N-terminal ion to its C-terminal one.
  std::fill_n(bond_gains_.begin(), length_, 0.0F);
  for (const Ion& ion : ions_) {
    const float worth = std::max(0.0F, ion.worth + kWorthOfCompany);
    const auto at_first_site = static_cast<float>(isPresent(ion, 0));
    bond_gains_[ion.bond] += (1 - 2 * at_first_site) * worth;
    bond_gains_[0] += (at_first_site - static_cast<float>(!ion.is_shifted)) * worth;
  }
  float gain = 0;
  float best_gain = 0;
  std::size_t best = 0;
  for (std::size_t site = 0; site < length_; ++site) {
    site_scores_[site] += gain += bond_gains_[site];
    if (site > 0 && site_scores_[site] <= site_scores_[best]) continue;
    best = site;
    best_gain = gain;
  }
  hypothesis.site = best;
  return best_gain;
}

float MatchScorer::placeAnywhere(Hypothesis& hypothesis) {
  site_scores_.assign(length_, 0);
  return place(hypothesis);
}

template <typename Visit>
void MatchScorer::forEachCommonShift(const PrecursorFit& fit, double tolerance, Visit visit) {
  const Settings& settings = method_.settings;
  for (const int isotope_error : settings.precursor.isotope_errors) {
    const double shift = fit.mass_difference - isotope_error * kIsotopeDaltons;
    for (const auto* common =
             std::ranges::lower_bound(kCommonShifts, shift - tolerance, {}, &CommonShift::daltons);
         common != kCommonShifts.end() && common->daltons <= shift + tolerance; ++common) {
      // The ions could not tell it from none.
      if (std::abs(common->daltons) < 2 * settings.fragment.tolerance.daltonsAt(500)) continue;
      site_scores_.assign(length_, kImpossible);
      for (std::size_t site = 0; site < length_; ++site) {
        const bool fits = common->residues.find(letters_[site + 1]) != std::string_view::npos;
        if (fits && !space_.alphabet.isModified(symbols_[site + 1])) site_scores_[site] = 0;
      }
      if ((common->first_residues == "X" || common->first_residues.starts_with(letters_[1])) &&
          !space_.alphabet.isModified(symbols_.front())) {
        site_scores_.front() = 0;
      }
      if (std::ranges::max(site_scores_) < 0) continue;
      Hypothesis hypothesis{common->daltons, isotope_error, false,
                            std::log(common->frequency / kUnshiftedFrequency / kUsualSites) +
                                isotopePrior(isotope_error) +
                                precursorErrorPrior((shift - common->daltons) / tolerance)};
      place(hypothesis);
      visit(hypothesis);
    }
  }
}

template <typename Visit>
void MatchScorer::forEachHypothesisOf(const PrecursorFit& fit, Visit visit) {
  if (!spectrum_->hasPrecursor()) return visit(Hypothesis{.is_in_window = true});
  const PrecursorOptions& options = method_.settings.precursor;
  const double observed = (spectrum_->precursor_mz - kProtonDaltons) * fit.charge;
  const double tolerance = std::max(1e-6, options.tolerance.daltonsAt(observed));
  const auto visitPlaced = [&](Hypothesis hypothesis) {
    // The ions may also all be without it.
    if (placeAnywhere(hypothesis) < 0) hypothesis.site = kNoSite;
    visit(hypothesis);
  };

  const auto sites = static_cast<float>(length_);
  if (fit.within_tolerance || fit.is_coisolated) {
    Hypothesis hypothesis{fit.mass_offset, fit.isotope_error, true,
                          isotopePrior(fit.isotope_error)};
    hypothesis.prior += fit.is_coisolated
                            ? kCoisolatedPrior
                            : precursorErrorPrior(fit.error_ppm * 1e-6 * observed / tolerance);
    if (fit.mass_offset == 0) {
      visit(hypothesis);
    } else {
      hypothesis.prior += kOffsetPrior - std::log(sites);
      visitPlaced(hypothesis);
    }
  } else {
    // The chance that such a shift falls into as narrow a window as the others do.
    const auto window = static_cast<float>(std::min(1.0, tolerance)) / kUncommonShiftRangeDaltons;
    // A file may state any precursor, but arithmetic on the shift must stay finite.
    visitPlaced(
        {.shift = std::clamp(fit.mass_difference, -1e9, 1e9),
         .prior = std::log(kUncommonShiftFrequency / kUnshiftedFrequency * window / sites)});
  }
  if (options.allowsAnyShift()) forEachCommonShift(fit, tolerance, visit);
}

template <typename Visit>
void MatchScorer::forEachHypothesis(Mass peptide, Visit visit) {
  method_.windows.forEachFit(*spectrum_, peptide, [&](const PrecursorFit& fit) {
    forEachHypothesisOf(fit, [&](const Hypothesis& hypothesis) { visit(fit, hypothesis); });
  });
}

float MatchScorer::score(const Peptide& peptide) {
  setPeptide(peptide);
  float best = kImpossible;
  forEachHypothesis(peptide.mass, [&](const PrecursorFit& fit, const Hypothesis& hypothesis) {
    WeightedSum sum{weights_, peptide_prior_ + hypothesis.prior};
    addCues(hypothesis.site, fit.charge, sum);
    best = std::max(best, sum.total);
  });
  return best;
}

Explanation MatchScorer::explain(const Peptide& peptide) {
  setPeptide(peptide);
  Explanation best{.score = kImpossible,
                   .precursor = method_.windows.fit(*spectrum_, peptide.mass)};
  // The odds of each site, and last those of none, against the best score so far.
  std::vector<float> odds(length_ + 1);
  forEachHypothesis(peptide.mass, [&](const PrecursorFit& fit, const Hypothesis& hypothesis) {
    WeightedSum sum{weights_, peptide_prior_ + hypothesis.prior};
    addCues(hypothesis.site, fit.charge, sum);
    if (sum.total > best.score) {
      for (float& value : odds) value *= std::exp(best.score - sum.total);
      CueSum cues;
      addCues(hypothesis.site, fit.charge, cues);
      best = {sum.total, peptide_prior_ + hypothesis.prior, cues, fit, hypothesis.shift};
      if (hypothesis.site != kNoSite) best.site = hypothesis.site;
      if (!hypothesis.is_in_window) {
        best.precursor = {.charge = fit.charge,
                          .mass_difference = fit.mass_difference,
                          .isotope_error = hypothesis.isotope_error};
        best.shift =
            toDaltons(toMass(fit.mass_difference - hypothesis.isotope_error * kIsotopeDaltons));
      }
    }
    if (hypothesis.site == kNoSite) odds.back() += std::exp(sum.total - best.score);
    for (std::size_t site = 0; hypothesis.site != kNoSite && site < length_; ++site) {
      odds[site] +=
          std::exp(sum.total - best.score + site_scores_[site] - site_scores_[hypothesis.site]);
    }
  });
  if (best.site) best.site_probability = odds[*best.site] / std::reduce(odds.begin(), odds.end());
  return best;
}

std::vector<float> MatchScorer::siteProbabilities(const Peptide& peptide, double shift) {
  setPeptide(peptide);
  Hypothesis hypothesis{.shift = shift};
  const float best = placeAnywhere(hypothesis);
  std::vector<float> odds(length_);
  std::ranges::transform(site_scores_, odds.begin(),
                         [&](float score) { return std::exp(score - best); });
  const float total = std::reduce(odds.begin(), odds.end());
  for (float& value : odds) value /= total;
  return odds;
}

bool MatchScorer::showsExactShift(const Peptide& peptide, double shift,
                                  std::span<const int> isotope_errors) {
  setPeptide(peptide);
  const auto gainWith = [&](int isotope_error) {
    Hypothesis hypothesis{.shift = shift - isotope_error * kIsotopeDaltons};
    return std::max(0.0F, placeAnywhere(hypothesis));
  };
  const float exact = gainWith(0);
  return std::ranges::all_of(isotope_errors,
                             [&](int error) { return error == 0 || gainWith(error) < exact; });
}

}  // namespace prefilter
