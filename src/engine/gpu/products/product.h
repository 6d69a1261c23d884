#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/gpu/products/product_tiling.h"
#include "engine/gpu/stream.h"
#include "kernels/operands.h"
#include "kernels/products/select_hits.h"

namespace prefilter::gpu {

/// One way to multiply a tile with a block of queries, and nothing else: the ProductEngine does
/// the tiling, keeps to the ranges and selects the hits.
class Product {
 public:
  struct Traits {
    /// A power of two, and at least StepShape::kLeastColumns.
    std::uint32_t most_columns;
    /// Of the sums, and of the queries if they are dense.
    Layout layout;
    ExactRange exact_range = kIntegerRange;
    SumType sum_type = SumType::kInteger;
  };

  explicit Product(const Traits& traits) : traits_(traits) {}
  virtual ~Product() = default;

  [[nodiscard]] const Traits& traits() const { return traits_; }

  /// The most GPU memory that the product itself holds for steps of this shape.
  [[nodiscard]] virtual std::size_t bytesFor(const StepShape& shape) const = 0;
  /// Called once, before the first step.
  virtual void allocate(const StepShape& shape, const Stream& stream) = 0;

  /// A product may have each tile keep a plan. It starts as zeros.
  [[nodiscard]] virtual std::size_t planWords(std::uint32_t /*entry_count*/) const { return 0; }
  virtual void makePlan(const CsrTile& /*tile*/, std::uint32_t* /*plan*/,
                        const Stream& /*stream*/) const {}

  /// Sets the sum of every row of the tile for every column of the block.
  virtual void multiply(const CsrTile& tile, const ColumnBlock& block, const SumMatrix& sums,
                        const Stream& stream) = 0;

 private:
  Traits traits_;
};

}  // namespace prefilter::gpu
