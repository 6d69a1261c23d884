#include "engine/gpu/products/dense_product.h"
#include "engine/gpu/products/product_engine.h"
#include "kernels/products/csr_vector.h"
#include "kernels/products/segmented_scan.h"

namespace prefilter::gpu {
namespace {

using Weights = DenseMatrix<std::uint16_t>;

// Column-major products gain nothing from a wide block but fewer launches of the top-n.
constexpr Product::Traits kColumnMajor{.most_columns = 16, .layout = Layout::kColumnMajor};
constexpr Product::Traits kRowMajor{.most_columns = kMostRowMajorColumns,
                                    .layout = Layout::kRowMajor};

class SegmentedScan final : public DenseProduct<std::uint16_t> {
 public:
  SegmentedScan() : DenseProduct(kColumnMajor) {}

  [[nodiscard]] std::size_t bytesFor(const StepShape& shape) const override {
    return DenseProduct::bytesFor(shape) + scanScratchWords(shape.entries) * sizeof(std::uint32_t);
  }

  void allocate(const StepShape& shape, const Stream& stream) override {
    DenseProduct::allocate(shape, stream);
    scratch_.reserve(scanScratchWords(shape.entries));
  }

  [[nodiscard]] std::size_t planWords(std::uint32_t entry_count) const override {
    return scanPlanWords(entry_count);
  }

  void makePlan(const CsrTile& tile, std::uint32_t* plan, const Stream& stream) const override {
    makeScanPlan(tile, plan, stream.get());
  }

 private:
  void multiplyDense(const CsrTile& tile, const Weights& weights, std::uint32_t column_count,
                     const SumMatrix& sums, const Stream& stream) override {
    for (std::uint32_t column = 0; column < column_count; ++column) {
      multiplyByScan(tile, weights.at(0, column), scratch_.data(), sums.at(0, column),
                     stream.get());
    }
  }

  DeviceBuffer<std::uint32_t> scratch_;
};

class CsrVector final : public DenseProduct<std::uint16_t> {
 public:
  using DenseProduct::DenseProduct;

 private:
  void multiplyDense(const CsrTile& tile, const Weights& weights, std::uint32_t column_count,
                     const SumMatrix& sums, const Stream& stream) override {
    const auto kernel =
        weights.layout == Layout::kRowMajor ? multiplyRowMajor : multiplyColumnMajor;
    kernel(tile, weights, column_count, sums, stream.get());
  }
};

}  // namespace

std::unique_ptr<Product> makeSegmentedScan() { return std::make_unique<SegmentedScan>(); }
std::unique_ptr<Product> makeCsrVectorRow() { return std::make_unique<CsrVector>(kRowMajor); }
std::unique_ptr<Product> makeCsrVectorColumn() { return std::make_unique<CsrVector>(kColumnMajor); }

}  // namespace prefilter::gpu
