#include "cpu/row_scanner.h"

#include <algorithm>

#include "core/hit_key.h"

namespace prefilter::cpu {

void RowScanner::scan(RowRange rows, const QueryBatch& batch, std::size_t query, TopHits& top) {
  weights_.resize(matrix_.binCount());
  for (const Term& term : batch.terms(query)) weights_[term.bin] = term.weight;

  const std::uint32_t cost_per_bin = batch.entry(query).cost_per_bin;
  for (const RowRange& range : batch.ranges(query)) {
    const std::uint32_t end = std::min(range.end, rows.end);
    for (std::uint32_t row = std::max(range.begin, rows.begin); row < end; ++row) {
      const auto bins = matrix_.bins(row);
      std::uint32_t sum = 0;
      for (const std::uint32_t bin : bins) sum += weights_[bin];
      top.offer(scoreRow(row, sum, matrix_.scale(row), static_cast<std::uint32_t>(bins.size()),
                         cost_per_bin));
    }
  }

  for (const Term& term : batch.terms(query)) weights_[term.bin] = 0;
}

}  // namespace prefilter::cpu
