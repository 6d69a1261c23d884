#include "engine/batch_loop.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/arithmetic.h"
#include "base/parallel.h"

namespace prefilter {
namespace {

// Short runs get smaller batches, so that no worker is left idle by another's slow one.
constexpr std::size_t kLeastBatchesPerWorker = 2;

/// If a batch keeps to a small part of the matrix, the later ones probably keep to other parts.
std::size_t batchesOnSameRows(const QueryBatch& batch, std::size_t batches_left,
                              const MatrixShape& matrix) {
  const std::span<const RowRange> ranges = batch.allRanges();
  if (ranges.empty()) return 0;
  const std::size_t spanned = std::ranges::max(ranges, {}, &RowRange::end).end -
                              std::ranges::min(ranges, {}, &RowRange::begin).begin;
  return batches_left * spanned / matrix.rowCount();
}

}  // namespace

BatchLoop::BatchLoop(const MatrixShape& matrix, std::unique_ptr<Engine> engine)
    : matrix_(matrix), engine_(std::move(engine)) {}

std::vector<HitList> BatchLoop::run(std::size_t query_count, const Searcher::QuerySource& source,
                                    std::size_t top_n) {
  if (top_n < 1 || top_n > kMaxTopHits) {
    throw std::invalid_argument("the number of hits must be from 1 to " +
                                std::to_string(kMaxTopHits));
  }
  const Engine::Schedule schedule = engine_->schedule(top_n);
  const std::size_t batch_size = std::clamp<std::size_t>(
      divideRoundingUp(query_count, kLeastBatchesPerWorker * schedule.workers), 1,
      schedule.max_batch_size);
  lanes_.resize(schedule.workers);

  std::vector<HitList> hits(query_count);
  const auto searchBatch = [&](std::size_t batch, unsigned worker) {
    // A lane that throws is dropped with whatever it left half done.
    std::unique_ptr<Lane> lane = std::move(lanes_[worker]);
    if (!lane) {
      lane = std::make_unique<Lane>();
      lane->worker = engine_->makeWorker();
    }
    const std::size_t end = std::min(query_count, (batch + 1) * batch_size);
    for (std::size_t begin = batch * batch_size; begin < end; begin += lane->batch.size()) {
      fillBatch(*lane, source, begin, end, schedule.max_batch_bytes);
      const std::size_t batches_left = (query_count - begin - 1) / lane->batch.size();
      lane->batch.setBatchesToCome(batchesOnSameRows(lane->batch, batches_left, matrix_));
      lane->worker->search(lane->batch, top_n, std::span(hits).subspan(begin, lane->batch.size()));
    }
    lanes_[worker] = std::move(lane);
  };
  parallelFor(divideRoundingUp(query_count, batch_size), schedule.workers, searchBatch);
  return hits;
}

void BatchLoop::fillBatch(Lane& lane, const Searcher::QuerySource& source, std::size_t begin,
                          std::size_t end, std::size_t max_bytes) const {
  const Query blank;
  lane.batch.clear();
  for (std::size_t index = begin; index < end; ++index) {
    lane.query = blank;  // A copy keeps the vectors' capacity.
    source(index, lane.query);
    lane.batch.add(lane.query, matrix_);
    if (lane.batch.bytes() >= max_bytes) break;
  }
}

}  // namespace prefilter
