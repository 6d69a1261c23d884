#include "engine/gpu/products/product_tiling.h"

#include <algorithm>
#include <bit>

#include "base/arithmetic.h"
#include "engine/gpu/memory_budget.h"

namespace prefilter {
namespace {

// Larger steps gain nothing, and these keep every index within cuSPARSE's signed 32 bits.
constexpr std::uint32_t kMostRows = 1U << 20;
constexpr std::uint32_t kMostEntries = 1U << 24;
// Smaller steps save next to no memory, and spend their time on launches.
constexpr std::uint32_t kLeastRows = 1U << 10;
constexpr std::uint32_t kLeastEntries = 1U << 16;
static_assert(kLeastEntries >= kMaxRowLength);

constexpr std::size_t kUsefulQueryBytes = std::size_t{128} << 20;

std::size_t workingBytes(const ProductCosts& costs, const StepShape& shape) {
  return costs.step_bytes(shape) + costs.tile_bytes(shape.rows, shape.entries);
}

/// Halves the tile or the block, whichever saves more, until a step fits `bytes`, as `least` does.
StepShape shrink(StepShape shape, const StepShape& least, const ProductCosts& costs,
                 std::size_t bytes) {
  while (workingBytes(costs, shape) > bytes) {
    StepShape shorter = shape;
    shorter.rows = std::max(least.rows, shape.rows / 2);
    shorter.entries = std::max(least.entries, shape.entries / 2);
    StepShape narrower = shape;
    narrower.columns = std::max(least.columns, shape.columns / 2);
    const bool narrow = narrower.columns < shape.columns &&
                        workingBytes(costs, narrower) <= workingBytes(costs, shorter);
    shape = narrow ? narrower : shorter;
  }
  return shape;
}

std::vector<RowRange> cutTiles(const CheckedMatrix& matrix, const StepShape& shape) {
  std::vector<RowRange> tiles;
  for (RowRange rows{0, 0}; rows.end < matrix.rowCount();) {
    rows.begin = rows.end;
    const auto offsets = matrix.csr().row_offsets.subspan(rows.begin);
    const auto ends = offsets.subspan(1, std::min(shape.rows, matrix.rowCount() - rows.begin));
    rows.end += static_cast<std::uint32_t>(
        std::ranges::upper_bound(ends, offsets.front() + shape.entries) - ends.begin());
    if (!matrix.bins(rows).empty()) tiles.push_back(rows);
  }
  return tiles;
}

}  // namespace

ProductTiling planTiling(const CheckedMatrix& matrix, const ProductCosts& costs, std::size_t budget,
                         std::uint32_t max_tile_rows) {
  const StepShape most{.rows = std::min({kMostRows, max_tile_rows, matrix.rowCount()}),
                       .entries = static_cast<std::uint32_t>(
                           std::min<std::size_t>(kMostEntries, matrix.csr().bins.size())),
                       .bins = matrix.binCount(),
                       .columns = costs.most_columns};
  const StepShape least{.rows = std::min(kLeastRows, most.rows),
                        .entries = std::min(kLeastEntries, most.entries),
                        .bins = most.bins};
  const BudgetSplit split = splitBudget(budget, workingBytes(costs, least), kUsefulQueryBytes);

  ProductTiling tiling;
  tiling.query_bytes = split.query_bytes;
  tiling.shape = shrink(most, least, costs, split.working_bytes);
  tiling.tiles = cutTiles(matrix, tiling.shape);

  std::size_t spare = split.matrix_bytes - workingBytes(costs, tiling.shape);
  for (const RowRange& rows : tiling.tiles) {
    const std::size_t bytes = costs.tile_bytes(
        rows.end - rows.begin, static_cast<std::uint32_t>(matrix.bins(rows).size()));
    if (bytes > spare) break;
    spare -= bytes;
    ++tiling.resident_tiles;
  }
  return tiling;
}

gpu::Digits chooseDigits(const QueryBatch& batch, ExactRange range) {
  constexpr std::uint32_t kWidestSafeDigit = 8;
  static_assert(((1U << kWidestSafeDigit) - 1) * kMaxRowLength <= kFloatRange.largest_sum);

  std::uint32_t used_bits = 0;
  for (const Term& term : batch.allTerms()) used_bits |= term.weight;
  const auto weight_bits = static_cast<std::uint32_t>(std::bit_width(used_bits));
  const bool sums_fit = std::ranges::all_of(batch.allEntries(), [&](const auto& entry) {
    return entry.largest_sum <= range.largest_sum;
  });
  if (sums_fit && weight_bits <= range.weight_bits) return {};

  const std::uint32_t bits = std::min(range.weight_bits, kWidestSafeDigit);
  return {.count = divideRoundingUp(weight_bits, bits), .bits = bits};
}

}  // namespace prefilter
