#include "shortlist/form_scorer.h"

#include <algorithm>

namespace prefilter {

std::optional<std::int64_t> FormScorer::operator()(const Contest& contest,
                                                   std::span<const Symbol> symbols) {
  const std::vector<Term>& terms = contest.query.terms;
  row_.resize(contest.rule->ionCount(symbols.size(), 1) + RowWriter::kSpareBins);
  const std::span bins(row_.data(), writer_.write(*contest.rule, symbols, row_.data()));
  std::int64_t sum = 0;
  for (const std::uint32_t bin : bins) {
    if (!contest.has_term[bin % contest.has_term.size()]) continue;
    const auto term = std::ranges::lower_bound(terms, bin, {}, &Term::bin);
    if (term != terms.end() && term->bin == bin) sum += term->weight;
  }
  if (sum == 0) return std::nullopt;
  return sum - contest.query.cost_per_bin * std::ssize(bins);
}

}  // namespace prefilter
