#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/cpu/tile.h"
#include "engine/cpu/top_hits.h"
#include "engine/query_batch.h"
#include "kernels/shared/index_layout.h"

namespace prefilter::cpu {

/// Scores all rows of a tile for one query, visiting only the ions that match.
class TileScanner {
 public:
  explicit TileScanner(const CheckedMatrix& matrix);

  void scan(const Tile& tile, const QueryBatch& batch, std::size_t query,
            const PartialSumScorer& scorer, TopHits& top);

 private:
  struct WeightedList {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint16_t weight;
  };

  std::span<const WeightedList> findLists(const Tile& tile, std::span<const Term> terms);

  template <typename Sum>
  void addLists(const Tile& tile, std::span<const WeightedList> lists, Sum* sums) const;

  template <typename Sum>
  void offerRows(const Tile& tile, std::span<const RowRange> ranges, const Sum* sums,
                 const PartialSumScorer& scorer, TopHits& top) const;

  const CheckedMatrix& matrix_;
  std::vector<WeightedList> lists_;
  std::vector<std::uint16_t> narrow_sums_;
  std::vector<std::uint32_t> wide_sums_;
};

}  // namespace prefilter::cpu
