#include "engine/gpu/gpu_engine.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "engine/common_bins.h"
#include "engine/gpu/buffers.h"
#include "engine/gpu/device.h"
#include "engine/gpu/device_matrix.h"
#include "engine/gpu/memory_budget.h"
#include "kernels/search/tile_search.h"
#include "kernels/shared/index_layout.h"

namespace prefilter::gpu {
namespace {

// Two workers keep the GPU busy while one of them prepares queries. Beyond the upper limit more
// would only take memory.
constexpr unsigned kLeastWorkers = 2;
constexpr unsigned kMostWorkers = 16;
constexpr std::size_t kLargestBatch = 1024;
constexpr std::size_t kUsefulBytesPerWorker = std::size_t{128} << 20;
// A segment that is not resident is made once per batch, so batches must not get small.
constexpr std::size_t kLeastBytesPerWorker = std::size_t{32} << 20;

// All queries of a batch search a segment before any goes on to the next, so a segment that fits
// the L2 cache is read from memory once per batch. The floor keeps launches long on small caches.
constexpr std::size_t kCacheBytesPerSegmentIon = 6;
constexpr std::size_t kLeastSegmentIons = 4'000'000;

/// The rows that some query of each group has, summed over the groups.
std::uint64_t rowsOfGroups(const QueryBatch& batch) {
  std::uint64_t rows = 0;
  std::vector<RowRange> ranges;
  for (std::size_t first = 0; first < batch.size(); first += Visitors::kGroupSize) {
    ranges.clear();
    for (std::size_t i = first; i < std::min(batch.size(), first + Visitors::kGroupSize); ++i)
      ranges.insert(ranges.end(), batch.ranges(i).begin(), batch.ranges(i).end());
    std::ranges::sort(ranges, {}, &RowRange::begin);
    for (std::uint32_t reached = 0; const RowRange range : ranges) {
      const std::uint32_t begin = std::max(reached, range.begin);
      reached = std::max(reached, range.end);
      rows += reached - begin;
    }
  }
  return rows;
}

class GpuWorker final : public Engine::Worker {
 public:
  GpuWorker(int device, DeviceMatrix& matrix)
      : device_(device), matrix_(matrix), visits_(matrix.segments().size()) {}

  /// The GPU memory that a query takes beside its terms and ranges.
  static std::size_t bytesPerQuery(std::size_t top_n, std::size_t segments) {
    return sizeof(DeviceQuery) + sizeof(TopState) + segments * sizeof(std::uint32_t) +
           keyCapacity(static_cast<std::uint32_t>(top_n)) * sizeof(HitKey) + top_n * sizeof(Hit);
  }

  void search(const QueryBatch& batch, std::size_t top_n, std::span<HitList> hits) override {
    selectDevice(device_);
    const DeviceBatch device_batch = upload(batch, static_cast<std::uint32_t>(top_n));
    listVisits(batch);
    device_visitors_.reserve(batch.size() * std::max<std::size_t>(1, visits_.size()));
    if (!searchAtOnce(batch, device_batch)) searchSegments(batch, device_batch);
    collectHits(device_batch, device_hits_.data(), stream_.get());
    stream_.finish();
    download(top_n, hits);
  }

 private:
  /// The queries that have rows in a segment, and how many rows in all.
  struct Visit {
    std::vector<std::uint32_t> queries;
    std::uint64_t rows = 0;
  };

  DeviceBatch upload(const QueryBatch& batch, std::uint32_t top_n) {
    queries_.clear();
    for (std::size_t query = 0; query < batch.size(); ++query) {
      const QueryEntry& entry = batch.entry(query);
      queries_.push_back(
          {entry, makeScorer(matrix_.commonBins(), batch.terms(query), entry.cost_per_bin)});
    }
    // Batches differ a little, and a buffer that grows waits for the work of every stream.
    if (device_terms_.bytes() == 0) {
      const auto ample = [](std::size_t count) { return count + count / 2; };
      device_terms_.reserve(ample(batch.allTerms().size()));
      device_ranges_.reserve(ample(batch.allRanges().size()));
    }
    device_queries_.assign(queries_, stream_);
    device_terms_.assign(pinned_terms_.hold(batch.allTerms()), stream_);
    device_ranges_.assign(batch.allRanges(), stream_);
    device_tops_.assignZeros(batch.size(), stream_);
    device_keys_.reserve(batch.size() * keyCapacity(top_n));
    device_hits_.reserve(batch.size() * top_n);
    return {.queries = device_queries_.data(),
            .terms = device_terms_.data(),
            .ranges = device_ranges_.data(),
            .tops = device_tops_.data(),
            .keys = device_keys_.data(),
            .size = static_cast<std::uint32_t>(batch.size()),
            .top_n = top_n,
            .key_capacity = keyCapacity(top_n)};
  }

  void listVisits(const QueryBatch& batch) {
    for (Visit& visit : visits_) {
      visit.queries.clear();
      visit.rows = 0;
    }
    for (std::uint32_t query = 0; query < batch.size(); ++query) {
      for (const RowRange& range : batch.ranges(query)) {
        const std::size_t last = segmentOf(range.end - 1);
        for (std::size_t segment = segmentOf(range.begin); segment <= last; ++segment) {
          auto& [queries, rows] = visits_[segment];
          if (queries.empty() || queries.back() != query) queries.push_back(query);
          const RowRange whole = matrix_.segments()[segment];
          rows += std::min(range.end, whole.end) - std::max(range.begin, whole.begin);
        }
      }
    }
  }

  /// Narrow windows bring each segment too few queries to fill a GPU. So where none is to be
  /// indexed, one launch takes them all. Returns false if it did not.
  bool searchAtOnce(const QueryBatch& batch, const DeviceBatch& device_batch) {
    if (matrix_.whole() == nullptr) return false;
    std::uint64_t all_rows = 0;
    for (std::size_t segment = 0; segment < visits_.size(); ++segment) {
      const auto& [queries, rows] = visits_[segment];
      if (rows > 0 &&
          !matrix_.staysUnindexed(segment, {queries.size(), rows, batch.batchesToCome()}))
        return false;
      all_rows += rows;
    }
    all_visitors_.resize(batch.size());
    std::iota(all_visitors_.begin(), all_visitors_.end(), 0U);
    device_visitors_.assign(all_visitors_, stream_);
    const bool share_rows = 2 * rowsOfGroups(batch) <= all_rows;
    matrix_.whole()->search(
        device_batch, {device_visitors_.data(), device_batch.size, all_rows, share_rows}, stream_);
    return true;
  }

  void searchSegments(const QueryBatch& batch, const DeviceBatch& device_batch) {
    all_visitors_.clear();
    for (const Visit& visit : visits_) {
      all_visitors_.insert(all_visitors_.end(), visit.queries.begin(), visit.queries.end());
    }
    device_visitors_.assign(all_visitors_, stream_);
    const std::uint32_t* visitors = device_visitors_.data();
    for (std::size_t segment = 0; segment < visits_.size(); ++segment) {
      const auto count = static_cast<std::uint32_t>(visits_[segment].queries.size());
      if (count == 0) continue;
      matrix_.search(segment, device_batch, {visitors, count, visits_[segment].rows},
                     batch.batchesToCome(), stream_);
      visitors += count;
    }
  }

  [[nodiscard]] std::size_t segmentOf(std::uint32_t row) const {
    const auto segments = matrix_.segments();
    return static_cast<std::size_t>(std::ranges::upper_bound(segments, row, {}, &RowRange::end) -
                                    segments.begin());
  }

  void download(std::size_t top_n, std::span<HitList> hits) {
    tops_.resize(hits.size());
    hits_.resize(hits.size() * top_n);
    device_tops_.copyTo(tops_, stream_);
    device_hits_.copyTo(hits_, stream_);
    for (std::size_t query = 0; query < hits.size(); ++query) {
      const auto found = std::span(hits_).subspan(query * top_n, tops_[query].count);
      hits[query].assign(found.begin(), found.end());
    }
  }

  int device_;
  DeviceMatrix& matrix_;
  Stream stream_;

  std::vector<DeviceQuery> queries_;
  PinnedBuffer<Term> pinned_terms_;
  std::vector<Visit> visits_;
  std::vector<std::uint32_t> all_visitors_;
  std::vector<TopState> tops_;
  std::vector<Hit> hits_;

  DeviceBuffer<DeviceQuery> device_queries_;
  DeviceBuffer<Term> device_terms_;
  DeviceBuffer<RowRange> device_ranges_;
  DeviceBuffer<std::uint32_t> device_visitors_;
  DeviceBuffer<TopState> device_tops_;
  DeviceBuffer<HitKey> device_keys_;
  DeviceBuffer<Hit> device_hits_;
};

class GpuEngine final : public Engine {
 public:
  GpuEngine(std::unique_ptr<RowSource> source, const EngineSettings& settings)
      : device_(settings.gpu_device),
        workers_(std::clamp(settings.threads, kLeastWorkers, kMostWorkers)) {
    const cudaDeviceProp device = openDevice(device_);
    const SegmentLimits wanted{
        .tile_rows = configureTileSearch(device, settings.max_tile_rows),
        .ions = std::max(kLeastSegmentIons,
                         static_cast<std::size_t>(device.l2CacheSize) / kCacheBytesPerSegmentIon)};
    const std::size_t least_bytes = leastWorkingBytes(*source, wanted);
    const BudgetSplit split =
        splitBudget(memoryBudget(settings), least_bytes, workers_ * kUsefulBytesPerWorker);
    SegmentPlan plan = planSegments(*source, wanted, split.working_bytes);
    matrix_ = std::make_unique<DeviceMatrix>(std::move(source), std::move(plan), split.matrix_bytes,
                                             settings.indexing);
    workers_ = static_cast<unsigned>(
        std::clamp<std::size_t>(split.query_bytes / kLeastBytesPerWorker, 1, workers_));
    bytes_per_worker_ = split.query_bytes / workers_;
  }

  [[nodiscard]] Schedule schedule(std::size_t top_n) const override {
    return scheduleWithin(bytes_per_worker_,
                          GpuWorker::bytesPerQuery(top_n, matrix_->segments().size()),
                          {.workers = workers_, .max_batch_size = kLargestBatch});
  }

  [[nodiscard]] std::unique_ptr<Worker> makeWorker() override {
    selectDevice(device_);
    return std::make_unique<GpuWorker>(device_, *matrix_);
  }

 private:
  int device_;
  unsigned workers_;
  std::size_t bytes_per_worker_ = 0;
  std::unique_ptr<DeviceMatrix> matrix_;
};

}  // namespace

std::unique_ptr<Engine> makeEngine(const CheckedMatrix& matrix, const EngineSettings& settings) {
  return std::make_unique<GpuEngine>(rowsOf(matrix, settings.threads), settings);
}

std::unique_ptr<Engine> makeEngineFromPeptides(const PeptideMatrix& peptides,
                                               const EngineSettings& settings) {
  return std::make_unique<GpuEngine>(rowsOf(peptides), settings);
}

}  // namespace prefilter::gpu
