#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "engine/matrix.h"
#include "kernels/shared/row_score.h"
#include "prefilter/search.h"

namespace prefilter {

/// Checked queries in flat arrays, which is all that an engine sees of the spectra. Terms have a
/// weight and lie inside the matrix. Ranges are ascending, apart, not empty and inside the matrix.
class QueryBatch {
 public:
  /// Throws std::invalid_argument if the terms are out of order or a score could overflow.
  void add(const Query& query, const MatrixShape& matrix);
  void clear();

  /// About how many more batches the same search will bring to these rows. Engines plan by it.
  [[nodiscard]] std::size_t batchesToCome() const { return batches_to_come_; }
  void setBatchesToCome(std::size_t count) { batches_to_come_ = count; }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const QueryEntry& entry(std::size_t query) const { return entries_[query]; }
  [[nodiscard]] std::span<const Term> terms(std::size_t query) const {
    return allTerms().subspan(entries_[query].first_term, entries_[query].term_count);
  }
  [[nodiscard]] std::span<const RowRange> ranges(std::size_t query) const {
    return allRanges().subspan(entries_[query].first_range, entries_[query].range_count);
  }
  /// How many of `rows` compete for this query.
  [[nodiscard]] std::uint32_t rowsAmong(std::size_t query, RowRange rows) const;

  [[nodiscard]] std::size_t bytes() const {
    return allEntries().size_bytes() + allTerms().size_bytes() + allRanges().size_bytes();
  }
  [[nodiscard]] std::span<const QueryEntry> allEntries() const { return entries_; }
  [[nodiscard]] std::span<const Term> allTerms() const { return terms_; }
  [[nodiscard]] std::span<const RowRange> allRanges() const { return ranges_; }

 private:
  void addTerms(const Query& query, const MatrixShape& matrix, QueryEntry& entry);
  void addRanges(const Query& query, const MatrixShape& matrix, QueryEntry& entry);

  std::vector<QueryEntry> entries_;
  std::vector<Term> terms_;
  std::vector<RowRange> ranges_;
  std::vector<RowRange> sorted_ranges_;
  std::size_t batches_to_come_ = 0;
};

}  // namespace prefilter
