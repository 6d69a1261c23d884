// Cuts a sparse product into steps that fit a memory budget. A step multiplies one tile of the
// matrix's rows with one block of columns, which are queries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "engine/matrix.h"
#include "engine/query_batch.h"
#include "kernels/operands.h"

namespace prefilter {

/// Upper limits for a step.
struct StepShape {
  /// A block holds every digit of a query.
  static constexpr std::uint32_t kLeastColumns = 4;
  static_assert(kLeastColumns >= gpu::Digits::kMost);

  std::uint32_t rows = 0;
  std::uint32_t entries = 0;
  std::uint32_t bins = 0;
  /// A power of two.
  std::uint32_t columns = kLeastColumns;
};

struct ProductCosts {
  std::uint32_t most_columns = StepShape::kLeastColumns;
  /// The bytes that a step takes beside its tile.
  std::function<std::size_t(const StepShape&)> step_bytes;
  std::function<std::size_t(std::uint32_t rows, std::uint32_t entries)> tile_bytes;
};

struct ProductTiling {
  StepShape shape;
  /// Ascending. Tiles without entries are left out.
  std::vector<RowRange> tiles;
  /// This many of the first tiles stay on the device. The others take turns in room for one.
  std::size_t resident_tiles = 0;
  std::size_t query_bytes = 0;
};

/// Throws EngineError if even the smallest step does not fit `budget`.
ProductTiling planTiling(const CheckedMatrix& matrix, const ProductCosts& costs, std::size_t budget,
                         std::uint32_t max_tile_rows);

/// The whole numbers that a product's types hold exactly.
struct ExactRange {
  /// At least 7.
  std::uint32_t weight_bits;
  /// At least 2^24.
  std::uint32_t largest_sum;
};

inline constexpr ExactRange kIntegerRange{16, std::numeric_limits<std::uint32_t>::max()};
inline constexpr ExactRange kInt8Range{7, std::numeric_limits<std::int32_t>::max()};
inline constexpr ExactRange kFloatRange{16, 1U << std::numeric_limits<float>::digits};

/// One digit if the batch keeps to `range` as it is, and otherwise digits that do.
gpu::Digits chooseDigits(const QueryBatch& batch, ExactRange range);

}  // namespace prefilter
