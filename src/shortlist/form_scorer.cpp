#include "shortlist/form_scorer.h"

#include <algorithm>

namespace prefilter {

std::optional<std::int64_t> FormScorer::operator()(const Contest& contest,
                                                   std::span<const Symbol> symbols) {
  const std::vector<Term>& terms = contest.query.terms;
  const std::span<const std::uint32_t> bins = distinctBins(*contest.rule, symbols);
  std::int64_t sum = 0;
  for (const std::uint32_t bin : bins) {
    if (!contest.has_term[bin % contest.has_term.size()]) continue;
    const auto term = std::ranges::lower_bound(terms, bin, {}, &Term::bin);
    if (term != terms.end() && term->bin == bin) sum += term->weight;
  }
  if (sum == 0) return std::nullopt;
  return sum - contest.query.cost_per_bin * std::ssize(bins);
}

std::span<const std::uint32_t> FormScorer::distinctBins(const RowRule& rule,
                                                        std::span<const Symbol> symbols) {
  bins_.resize(rule.ionCount(symbols.size(), 1));
  auto end = bins_.begin();
  for (const IonSeries series : std::span(rule.series).first(rule.series_count)) {
    for (IonLadder ladder(symbols, series, rule.masses); !ladder.atEnd();) {
      const std::uint32_t bin = rule.binning(ladder.nextMz(rule.masses));
      const std::size_t mark = bin % is_listed_.size();
      if (is_listed_[mark] && std::find(bins_.begin(), end, bin) != end) continue;
      is_listed_[mark] = true;
      *end++ = bin;
    }
  }
  const std::span<const std::uint32_t> bins(bins_.begin(), end);
  for (const std::uint32_t bin : bins) is_listed_[bin % is_listed_.size()] = false;
  return bins;
}

}  // namespace prefilter
