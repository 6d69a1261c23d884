#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/checked_matrix.h"
#include "core/query_batch.h"
#include "cpu/top_hits.h"

namespace prefilter::cpu {

/// Scores rows straight from the CSR matrix. It needs no index, and costs what the rows cost.
class RowScanner {
 public:
  explicit RowScanner(const CheckedMatrix& matrix) : matrix_(matrix) {}

  /// Offers those of `rows` that compete for the query.
  void scan(RowRange rows, const QueryBatch& batch, std::size_t query, TopHits& top);

 private:
  const CheckedMatrix& matrix_;
  /// The query as a dense vector; all zero between scans.
  std::vector<std::uint16_t> weights_;
};

}  // namespace prefilter::cpu
