#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.h"
#include "engine/gpu/buffers.h"
#include "engine/gpu/products/product.h"
#include "kernels/operands.h"
#include "kernels/products/columns.h"

namespace prefilter::gpu {

/// The memory behind a DenseMatrix.
template <typename T>
class DenseStorage {
 public:
  static std::size_t bytesFor(std::uint32_t rows, std::uint32_t columns) {
    return paddedRows(rows) * columns * sizeof(T);
  }

  void assignZeros(std::uint32_t rows, std::uint32_t columns, Layout layout, const Stream& stream) {
    values_.assignZeros(paddedRows(rows) * columns, stream);
    view_ = {values_.data(), layout, layout == Layout::kRowMajor ? columns : paddedRows(rows)};
  }

  [[nodiscard]] const DenseMatrix<T>& view() const { return view_; }

 private:
  /// Lets every column start on a cache line.
  static std::size_t paddedRows(std::size_t rows) { return roundUp(rows, 128 / sizeof(T)); }

  DeviceBuffer<T> values_;
  DenseMatrix<T> view_;
};

/// A product that takes its queries as a dense matrix, with one row per bin.
template <typename Weight>
class DenseProduct : public Product {
 public:
  using Product::Product;

  [[nodiscard]] std::size_t bytesFor(const StepShape& shape) const override {
    return DenseStorage<Weight>::bytesFor(shape.bins, shape.columns);
  }

  void allocate(const StepShape& shape, const Stream& stream) override {
    weights_.assignZeros(shape.bins, shape.columns, traits().layout, stream);
  }

  void multiply(const CsrTile& tile, const ColumnBlock& block, const SumMatrix& sums,
                const Stream& stream) final {
    const auto scatter = [&](Scatter what) {
      scatterColumns(block, what, weights_.view(), stream.get());
    };
    scatter(Scatter::kWeights);
    try {
      multiplyDense(tile, weights_.view(), block.columnCount(), sums, stream);
    } catch (...) {
      scatter(Scatter::kZeros);  // Or the next search would see these weights.
      throw;
    }
    scatter(Scatter::kZeros);
  }

 private:
  virtual void multiplyDense(const CsrTile& tile, const DenseMatrix<Weight>& weights,
                             std::uint32_t column_count, const SumMatrix& sums,
                             const Stream& stream) = 0;

  DenseStorage<Weight> weights_;
};

}  // namespace prefilter::gpu
