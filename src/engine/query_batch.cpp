#include "engine/query_batch.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>

namespace prefilter {

void QueryBatch::add(const Query& query, const MatrixShape& matrix) {
  QueryEntry entry{.first_term = terms_.size(),
                   .first_range = ranges_.size(),
                   .cost_per_bin = query.cost_per_bin};
  addTerms(query, matrix, entry);
  addRanges(query, matrix, entry);
  entries_.push_back(entry);
}

void QueryBatch::clear() {
  entries_.clear();
  terms_.clear();
  ranges_.clear();
}

std::uint32_t QueryBatch::rowsAmong(std::size_t query, RowRange rows) const {
  const auto allowed = ranges(query);
  std::uint32_t count = 0;
  for (auto range = std::ranges::upper_bound(allowed, rows.begin, {}, &RowRange::end);
       range != allowed.end() && range->begin < rows.end; ++range) {
    count += std::min(range->end, rows.end) - std::max(range->begin, rows.begin);
  }
  return count;
}

void QueryBatch::addTerms(const Query& query, const MatrixShape& matrix, QueryEntry& entry) {
  // These loops see every term of every spectrum, so they count where they could branch.
  const std::vector<Term>& terms = query.terms;
  std::uint64_t total_weight = 0;
  std::uint32_t heaviest = 0;
  std::uint32_t weightless = 0;
  if (!strictlyAscend(terms, [](const Term& term) { return term.bin; })) {
    throw std::invalid_argument("query: bins must strictly ascend");
  }

  const auto inside = std::ranges::lower_bound(terms, matrix.binCount(), {}, &Term::bin);
  for (const Term term : std::span(terms.begin(), inside)) {
    total_weight += term.weight;
    heaviest = std::max<std::uint32_t>(heaviest, term.weight);
    weightless += term.weight == 0 ? 1 : 0;
  }
  if (weightless == 0) {
    terms_.insert(terms_.end(), terms.begin(), inside);
  } else {
    std::copy_if(terms.begin(), inside, std::back_inserter(terms_),
                 [](Term term) { return term.weight > 0; });
  }
  const std::uint64_t largest_weight = heaviest;
  entry.term_count = static_cast<std::uint32_t>(terms_.size() - entry.first_term);

  const std::uint64_t largest_sum = std::min(total_weight, largest_weight * matrix.longestRow());
  const std::uint64_t largest_gain =
      std::min(largest_sum * matrix.largestScale(), largest_weight * matrix.longestScaledRow());
  const std::uint64_t largest_cost = std::uint64_t{query.cost_per_bin} * matrix.longestRow();
  if (std::max(largest_gain, largest_cost) > std::numeric_limits<std::int32_t>::max()) {
    throw std::invalid_argument(
        "query: a score could exceed 32 bits; use smaller weights, scales or costs");
  }
  entry.largest_sum = static_cast<std::uint32_t>(largest_sum);
}

void QueryBatch::addRanges(const Query& query, const MatrixShape& matrix, QueryEntry& entry) {
  sorted_ranges_ = query.ranges;
  std::ranges::sort(sorted_ranges_, {}, &RowRange::begin);
  for (RowRange range : sorted_ranges_) {
    range.end = std::min(range.end, matrix.rowCount());
    if (range.begin >= range.end) continue;
    if (entry.range_count > 0 && range.begin <= ranges_.back().end) {
      ranges_.back().end = std::max(ranges_.back().end, range.end);
    } else {
      ranges_.push_back(range);
      ++entry.range_count;
    }
  }
}

}  // namespace prefilter
