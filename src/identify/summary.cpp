#include "identify/summary.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "identify/findings.h"

namespace prefilter {
namespace {

constexpr double kLargestCalibrationErrorPpm = 150;

std::optional<float> precursorErrorOf(const Match& match) {
  const PrecursorFit& fit = match.precursor;
  if (fit.within_tolerance) return static_cast<float>(fit.error_ppm);
  const double ppm = 1e6 * (fit.mass_difference - fit.isotope_error * kIsotopeDaltons) /
                     toDaltons(match.peptide.mass);
  // Without a precursor the difference is 0.
  if (fit.is_coisolated || ppm == 0 || std::abs(ppm) > kLargestCalibrationErrorPpm) return {};
  return static_cast<float>(ppm);
}

FirstHit firstHitOf(const Match& match) {
  const std::span<const Symbol> symbols = match.peptide.symbols;
  return {.peptide = std::hash<std::string_view>{}(
              {reinterpret_cast<const char*>(symbols.data()), symbols.size()}),
          .score = static_cast<float>(match.score),
          .shift = static_cast<float>(match.shift),
          .error_ppm = precursorErrorOf(match),
          .is_decoy = match.spelling.is_decoy,
          .is_shifted = match.isShifted(),
          .is_coisolated = match.precursor.is_coisolated};
}

}  // namespace

Summarizer::Summarizer(const SearchSpace& space, const SearchMethod& method, Extras extras)
    : space_(space), settings_(method.settings), extras_(extras), gauge_(method.threads()) {
  summary_.decoy_proteins = space.database.decoyCount();
  summary_.target_proteins = space.database.size() - summary_.decoy_proteins;
  summary_.contaminants = space.database.contaminantCount();
  summary_.decoys_generated = space.decoys.generated;
  summary_.added_decoys = space.decoys.added;
  if (extras.catalogue) discovery_.emplace(space, method, *extras.catalogue);
}

void Summarizer::addCandidates(std::span<const HitList> lists, const PeptideTable& peptides,
                               std::span<const MatchList> matches) {
  for (const HitList& hits : lists) {
    summary_.hits += std::min(hits.size(), settings_.top_hits);
    summary_.spectra_with_hits += hits.empty() ? 0 : 1;
  }
  if (const std::size_t most = settings_.max_total_hits; most > 0 && summary_.hits > most) {
    throw InvalidOption(concat("the outputs would hold more than the limit of ", most,
                               " hits; lower -report:top_hits, or raise -report:max_total_hits"));
  }
  if (extras_.reducer != nullptr) extras_.reducer->add(lists, peptides, matches);
}

void Summarizer::addResults(const Results& results) {
  summary_.spectra += results.part.counts;
  summary_.spectra_by_input.resize(results.part.file + 1);
  summary_.spectra_by_input.back() += results.part.counts.searched;
  if (discovery_) discovery_->add(results, summary_.first_hits.size());
  for (const MatchList& matches : results.matches) {
    if (!matches.empty()) summary_.first_hits.push_back(firstHitOf(matches.front()));
  }
  gauge_.add(results.spectra);
}

Summary Summarizer::finish() {
  const bool has_decoys = summary_.decoy_proteins > 0;
  if (has_decoys) summary_.identified = estimateErrorRates(summary_.first_hits);
  summary_.signs = gauge_.signs();
  summary_.shifts.assign(extras_.discovered.begin(), extras_.discovered.end());
  if (discovery_)
    summary_.shifts = discovery_->frequentShifts(summary_.first_hits, summary_.signs.reporter);
  summary_.warnings = warningsAbout(
      {summary_.first_hits, summary_.shifts, summary_.spectra.searched, has_decoys, summary_.signs},
      settings_, space_.chemistry);
  return std::move(summary_);
}

}  // namespace prefilter
