#include "engine/gpu/products/product_engine.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/gpu/device.h"
#include "engine/gpu/memory_budget.h"
#include "engine/gpu/products/dense_product.h"
#include "engine/gpu/products/device_top_n.h"
#include "engine/gpu/products/product.h"
#include "engine/gpu/products/tile_storage.h"

namespace prefilter::gpu {
namespace {

// One step fills the GPU, so workers take turns at it: one prepares queries while the other
// searches. A tile that is not resident crosses the bus once per batch.
constexpr Engine::Schedule kWantedSchedule{.workers = 2, .max_batch_size = 1024};

class ProductEngine final : public Engine {
 public:
  ProductEngine(const CheckedMatrix& matrix, const EngineSettings& settings,
                std::unique_ptr<Product> product)
      : device_(settings.gpu_device),
        product_(std::move(product)),
        passing_tile_(matrix, *product_),
        tiling_(planTiling(matrix, costs(), memoryBudget(settings), settings.max_tile_rows)) {
    const StepShape& shape = tiling_.shape;
    product_->allocate(shape, stream_);
    sums_.assignZeros(shape.rows, shape.columns, product_->traits().layout, stream_);
    top_.allocate(shape);
    for (const RowRange& rows : std::span(tiling_.tiles).first(tiling_.resident_tiles)) {
      resident_tiles_.emplace_back(matrix, *product_).upload(rows, stream_);
    }
    if (resident_tiles_.size() < tiling_.tiles.size()) {
      passing_tile_.reserve(shape.rows, shape.entries);
    }
    stream_.finish();
  }

  [[nodiscard]] Schedule schedule(std::size_t top_n) const override {
    return scheduleWithin(tiling_.query_bytes,
                          DeviceTopN::bytesPerQuery(top_n) + sizeof(std::uint32_t),
                          kWantedSchedule);
  }

  [[nodiscard]] std::unique_ptr<Worker> makeWorker() override {
    return std::make_unique<TurnTaker>(*this);
  }

 private:
  class TurnTaker final : public Worker {
   public:
    explicit TurnTaker(ProductEngine& engine) : engine_(engine) {}

    void search(const QueryBatch& batch, std::size_t top_n, std::span<HitList> hits) override {
      const std::scoped_lock turn(engine_.turn_);
      engine_.search(batch, top_n, hits);
    }

   private:
    ProductEngine& engine_;
  };

  [[nodiscard]] ProductCosts costs() const {
    const auto stepBytes = [this](const StepShape& shape) {
      return product_->bytesFor(shape) + DeviceTopN::bytesPerStep(shape) +
             DenseStorage<std::uint32_t>::bytesFor(shape.rows, shape.columns);
    };
    const auto tileBytes = [this](std::uint32_t rows, std::uint32_t entries) {
      return passing_tile_.bytesFor(rows, entries);
    };
    return {product_->traits().most_columns, stepBytes, tileBytes};
  }

  void search(const QueryBatch& batch, std::size_t top_n, std::span<HitList> hits) {
    selectDevice(device_);
    const ColumnBlock columns = upload(batch);
    top_.startBatch(batch.size(), top_n, stream_);
    for (std::size_t tile = 0; tile < tiling_.tiles.size(); ++tile) {
      const RowRange rows = tiling_.tiles[tile];
      findVisitors(batch, rows);
      if (visitors_.empty()) continue;
      searchTile(tile < resident_tiles_.size() ? resident_tiles_[tile].view()
                                               : passing_tile_.upload(rows, stream_),
                 columns);
    }
    top_.finishBatch(hits, stream_);
  }

  /// Returns a block that has no queries yet.
  ColumnBlock upload(const QueryBatch& batch) {
    entries_.assign(batch.allEntries(), stream_);
    terms_.assign(batch.allTerms(), stream_);
    ranges_.assign(batch.allRanges(), stream_);
    device_visitors_.reserve(batch.size());
    return {.entries = entries_.data(),
            .terms = terms_.data(),
            .ranges = ranges_.data(),
            .digits = chooseDigits(batch, product_->traits().exact_range)};
  }

  /// Lists the queries that may have hits among `rows`. Only they are multiplied.
  void findVisitors(const QueryBatch& batch, RowRange rows) {
    visitors_.clear();
    for (std::uint32_t query = 0; query < batch.size(); ++query) {
      if (!batch.terms(query).empty() && batch.rowsAmong(query, rows) > 0) {
        visitors_.push_back(query);
      }
    }
  }

  void searchTile(const CsrTile& tile, ColumnBlock block) {
    device_visitors_.assign(visitors_, stream_);
    const auto visitor_count = static_cast<std::uint32_t>(visitors_.size());
    const std::uint32_t per_block = tiling_.shape.columns / block.digits.count;
    for (std::uint32_t first = 0; first < visitor_count; first += per_block) {
      block.queries = device_visitors_.data() + first;
      block.query_count = std::min(per_block, visitor_count - first);
      product_->multiply(tile, block, sums_.view(), stream_);
      top_.offer({tile, block, sums_.view(), product_->traits().sum_type}, stream_);
    }
  }

  int device_;
  std::mutex turn_;
  Stream stream_;
  std::unique_ptr<Product> product_;
  TileStorage passing_tile_;
  ProductTiling tiling_;
  std::vector<TileStorage> resident_tiles_;
  DenseStorage<std::uint32_t> sums_;
  DeviceTopN top_;

  std::vector<std::uint32_t> visitors_;
  DeviceBuffer<std::uint32_t> device_visitors_;
  DeviceBuffer<QueryEntry> entries_;
  DeviceBuffer<Term> terms_;
  DeviceBuffer<RowRange> ranges_;
};

}  // namespace

std::unique_ptr<Engine> makeProductEngine(const CheckedMatrix& matrix,
                                          const EngineSettings& settings,
                                          ProductMaker make_product) {
  selectDevice(settings.gpu_device);
  return std::make_unique<ProductEngine>(matrix, settings, make_product());
}

}  // namespace prefilter::gpu
