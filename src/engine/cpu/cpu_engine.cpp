#include "engine/cpu/cpu_engine.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/common_bins.h"
#include "engine/cpu/tile_index.h"
#include "engine/cpu/tile_scanner.h"
#include "engine/cpu/top_hits.h"
#include "engine/matrix.h"
#include "engine/query_batch.h"
#include "kernels/shared/index_layout.h"
#include "kernels/shared/row_score.h"

namespace prefilter::cpu {

namespace {

/// Scores rows straight from the CSR matrix. It needs no index, and costs what the rows cost.
class RowScanner {
 public:
  explicit RowScanner(const CheckedMatrix& matrix) : matrix_(matrix) {}

  /// Offers those of `rows` that compete for the query.
  void scan(RowRange rows, const QueryBatch& batch, std::size_t query, TopHits& top) {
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

 private:
  const CheckedMatrix& matrix_;
  /// The query as a dense vector; all zero between scans.
  std::vector<std::uint16_t> weights_;
};

// A batch goes through a tile together, so that the tile's long lists stay in the cache.
constexpr std::size_t kBatchSize = 128;

class CpuWorker final : public Engine::Worker {
 public:
  CpuWorker(const CheckedMatrix& matrix, TileIndex& index)
      : index_(index), row_scanner_(matrix), tile_scanner_(matrix) {}

  void search(const QueryBatch& batch, std::size_t top_n, std::span<HitList> hits) override {
    tops_.resize(batch.size());
    wide_queries_.clear();
    for (std::size_t query = 0; query < batch.size(); ++query) {
      tops_[query].reset(top_n);
      if (hasNarrowRanges(batch.ranges(query))) {
        row_scanner_.scan(RowRange{}, batch, query, tops_[query]);
      } else {
        wide_queries_.push_back({query, makeScorer(index_.commonBins(), batch.terms(query),
                                                   batch.entry(query).cost_per_bin)});
      }
    }

    // Tiles can be scanned in any order, so those that are being built are left for last.
    std::vector<std::size_t> postponed;
    for (std::size_t tile = 0; tile < index_.size(); ++tile) {
      if (!scanTile(batch, tile, /*wait=*/false)) postponed.push_back(tile);
    }
    for (const std::size_t tile : postponed) scanTile(batch, tile, /*wait=*/true);

    for (std::size_t query = 0; query < batch.size(); ++query) hits[query] = tops_[query].finish();
  }

 private:
  struct WideQuery {
    std::size_t query;
    PartialSumScorer scorer;
  };

  [[nodiscard]] bool hasNarrowRanges(std::span<const RowRange> ranges) const {
    std::uint64_t rows = 0;
    for (const RowRange& range : ranges) rows += range.end - range.begin;
    return rows <= ranges.size() * index_.rowsPerTileScan();
  }

  /// Returns false, with nothing done, if it would have to wait for the tile and may not.
  bool scanTile(const QueryBatch& batch, std::size_t tile_number, bool wait) {
    const RowRange rows = index_.rowsOf(tile_number);
    std::uint64_t competing_rows = 0;
    visitors_.clear();
    for (const WideQuery& wide : wide_queries_) {
      const std::uint32_t count = batch.rowsAmong(wide.query, rows);
      if (count > 0) visitors_.push_back(&wide);
      competing_rows += count;
    }
    if (visitors_.empty()) return true;

    if (!index_.pays(tile_number, {visitors_.size(), competing_rows, batch.batchesToCome()})) {
      for (const WideQuery* const visitor : visitors_) {
        row_scanner_.scan(rows, batch, visitor->query, tops_[visitor->query]);
      }
      return true;
    }
    const Tile* const tile = index_.get(tile_number, wait);
    if (tile == nullptr) return false;
    for (const WideQuery* const visitor : visitors_) {
      tile_scanner_.scan(*tile, batch, visitor->query, visitor->scorer, tops_[visitor->query]);
    }
    return true;
  }

  TileIndex& index_;
  RowScanner row_scanner_;
  TileScanner tile_scanner_;
  std::vector<TopHits> tops_;
  std::vector<WideQuery> wide_queries_;
  std::vector<const WideQuery*> visitors_;
};

class CpuEngine final : public Engine {
 public:
  CpuEngine(const CheckedMatrix& matrix, const EngineSettings& settings)
      : matrix_(matrix), threads_(settings.threads), index_(matrix, settings) {}

  [[nodiscard]] Schedule schedule(std::size_t /*top_n*/) const override {
    return {.workers = threads_, .max_batch_size = kBatchSize};
  }

  [[nodiscard]] std::unique_ptr<Worker> makeWorker() override {
    return std::make_unique<CpuWorker>(matrix_, index_);
  }

 private:
  const CheckedMatrix& matrix_;
  unsigned threads_;
  TileIndex index_;
};

}  // namespace

std::unique_ptr<Engine> makeEngine(const CheckedMatrix& matrix, const EngineSettings& settings) {
  return std::make_unique<CpuEngine>(matrix, settings);
}

}  // namespace prefilter::cpu
