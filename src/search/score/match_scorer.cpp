#include "search/score/match_scorer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <string_view>

#include "search/score/fitted_models.h"
#include "search/score/phosphate.h"
#include "spectra/peak_selection.h"

namespace prefilter {
namespace {

bool isAmong(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

Cue cueAfter(char letter) {
  if (letter == 'P') return Cue::kAfterProline;
  if (isAmong(letter, "DE")) return Cue::kAfterAcidic;
  if (isAmong(letter, "GS")) return Cue::kAfterSmall;
  return isAmong(letter, "ILV") ? Cue::kAfterAliphatic : Cue::kMatch;
}

SymbolTraits traitsOf(Symbol symbol, const Alphabet& alphabet) {
  const char letter = alphabet.letter(symbol);
  const bool is_free_residue = letterIndex(letter) < kLetters && !alphabet.isModified(symbol);
  return {.daltons = toDaltons(alphabet.mass(symbol)),
          .labile_daltons = toDaltons(alphabet.labileMass(symbol)),
          .site = is_free_residue ? sitesOf(letter) : 0,
          .cue_after = cueAfter(letter),
          .is_proline = letter == 'P',
          .is_basic = isAmong(letter, "HKR"),
          .is_variable = alphabet.isOccasional(symbol),
          .loses_phosphoric_acid = losesPhosphoricAcid(symbol, alphabet)};
}

/// Adds up each cue for itself, for the fit.
struct CueSum {
  const PeakTable& peaks;
  CueValues values{};

  void add(Cue cue, Terminus terminus, float amount) { values.add(cue, terminus, amount); }
  void add(const PeakReading& reading, Terminus terminus) {
    for (std::size_t cue = 0; const float amount : peaks.cuesOf(reading)) {
      add(static_cast<Cue>(cue++), terminus, amount);
    }
  }
};

Explanation explanationOf(const FitHypothesis& hypothesis, ShiftPlace place, float score,
                          const CueValues& cues) {
  const PrecursorFit& fit = hypothesis.fit;
  Explanation explanation{score, hypothesis.prior, cues, fit, hypothesis.shift};
  if (place.site != ShiftPlace::kNoSite) explanation.site = place.site;
  if (hypothesis.is_in_window) return explanation;
  explanation.precursor = {.charge = fit.charge,
                           .mass_difference = fit.mass_difference,
                           .isotope_error = hypothesis.isotope_error};
  if (hypothesis.shift == 0) return explanation;
  explanation.shift =
      toDaltons(toMass(fit.mass_difference - hypothesis.isotope_error * kIsotopeDaltons));
  return explanation;
}

}  // namespace

const MatchModel& matchModelFor(const Settings& settings) {
  return resolvesIsotopes(settings.fragment.tolerance) ? kHighResolutionModel : kLowResolutionModel;
}

MatchRule matchRuleOf(const Alphabet& alphabet, const Settings& settings) {
  MatchRule rule{matchModelFor(settings).weights, settings.fragment.tolerance};
  for (std::size_t symbol = 0; symbol < rule.traits.size(); ++symbol) {
    rule.traits[symbol] = traitsOf(static_cast<Symbol>(symbol), alphabet);
  }
  rule.has_labile_symbols = alphabet.hasLabileSymbols();
  return rule;
}

SeriesList seriesFor(Activation activation, const SearchSpace& space, const Settings& settings) {
  SeriesList list;
  // So that y comes before b.
  for (const IonType type : std::views::reverse(settings.fragment.ionTypesFor(activation))) {
    const Mass offset = space.chemistry.ion_offsets[static_cast<std::size_t>(type)];
    list.series.at(list.count++) = {toDaltons(offset) + kProtonDaltons,
                                    holdsNTerminus(type) ? kNTerminus : kCTerminus,
                                    !comesFromElectrons(type)};
  }
  return list;
}

MatchScorer::MatchScorer(const SearchSpace& space, const SearchMethod& method)
    : space_(space),
      method_(method),
      rule_(matchRuleOf(space.alphabet, method.settings)),
      lister_(space, method),
      peaks_(rule_.tolerance, rule_.weights),
      bonds_(kLongestPeptide + 2),
      ions_(IonScratch::ionsFor(bonds_.size(), RowRule::kMostSeries, rule_.has_labile_symbols)) {}

void MatchScorer::setSpectrum(const PreparedSpectrum& spectrum) {
  spectrum_ = &spectrum;
  peaks_.assign(spectrum);
  series_ = seriesFor(spectrum.activation, space_, method_.settings);
}

IonScorer<PeakTable> MatchScorer::ionsOf(const Peptide& peptide) {
  return {rule_, peaks_, series_, peptide.symbols, {bonds_.data(), ions_.data()}};
}

float MatchScorer::score(const Peptide& peptide) {
  IonScorer ions = ionsOf(peptide);
  float best = kBelowAllScores;
  for (const Hypothesis& hypothesis : lister_.list(*spectrum_, peptide)) {
    best = std::max(best, ions.score(hypothesis, ions.place(hypothesis)));
  }
  return best;
}

Explanation MatchScorer::explain(const Peptide& peptide) {
  IonScorer ions = ionsOf(peptide);
  const std::span<const FitHypothesis> hypotheses = lister_.list(*spectrum_, peptide);
  Explanation best{.score = kBelowAllScores, .precursor = hypotheses.front().fit};
  // The odds of each site, and last those of none, against the best score so far.
  std::vector<float> odds(peptide.length() + 1);
  for (const FitHypothesis& hypothesis : hypotheses) {
    const ShiftPlace place = ions.place(hypothesis);
    const float score = ions.score(hypothesis, place);
    if (score > best.score) {
      for (float& value : odds) value *= std::exp(best.score - score);
      CueSum cues{peaks_};
      ions.addCues(hypothesis, place, cues);
      best = explanationOf(hypothesis, place, score, cues.values);
    }
    if (place.site == ShiftPlace::kNoSite) {
      odds.back() += std::exp(score - best.score);
      continue;
    }
    // A shift that has fallen off every ion explains the unshifted ones as well as any site does.
    if (hypothesis.sites == kAnySite) odds.back() += std::exp(score - best.score - place.gain);
    for (std::size_t site = 0; site < peptide.length(); ++site) {
      odds[site] +=
          std::exp(score - best.score + ions.siteScore(site) - ions.siteScore(place.site));
    }
  }
  if (best.site) best.site_probability = odds[*best.site] / std::reduce(odds.begin(), odds.end());
  return best;
}

std::vector<float> MatchScorer::siteProbabilities(const Peptide& peptide, double shift) {
  IonScorer ions = ionsOf(peptide);
  const float best = std::max(0.0F, ions.place({shift, kAnySite}).gain);
  std::vector<float> odds(peptide.length() + 1, std::exp(-best));
  for (std::size_t site = 0; site < peptide.length(); ++site) {
    odds[site] = std::exp(ions.siteScore(site) - best);
  }
  const float total = std::reduce(odds.begin(), odds.end());
  for (float& value : odds) value /= total;
  return odds;
}

bool MatchScorer::showsExactShift(const Peptide& peptide, double shift,
                                  std::span<const int> isotope_errors) {
  IonScorer ions = ionsOf(peptide);
  const auto gainWith = [&](int isotope_error) {
    return std::max(0.0F, ions.place({shift - isotope_error * kIsotopeDaltons, kAnySite}).gain);
  };
  const float exact = gainWith(0);
  return std::ranges::all_of(isotope_errors,
                             [&](int error) { return error == 0 || gainWith(error) < exact; });
}

}  // namespace prefilter
