// The parts of the product engines that need no GPU.
#include <gtest/gtest.h>

#include <numeric>

#include "engine/gpu/memory_budget.h"
#include "engine/gpu/products/product_tiling.h"
#include "engine/random_problem.h"

namespace prefilter::test {
namespace {

using gpu::Digits;

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

class Tiling : public testing::Test {
 protected:
  [[nodiscard]] std::size_t tileBytes(RowRange rows) const {
    return costs_.tile_bytes(rows.end - rows.begin,
                             static_cast<std::uint32_t>(matrix_.bins(rows).size()));
  }

  [[nodiscard]] std::size_t totalBytes(const ProductTiling& tiling) const {
    std::size_t bytes = tiling.query_bytes + costs_.step_bytes(tiling.shape) +
                        costs_.tile_bytes(tiling.shape.rows, tiling.shape.entries);
    for (std::size_t i = 0; i < tiling.resident_tiles; ++i) bytes += tileBytes(tiling.tiles[i]);
    return bytes;
  }

  void expectEveryEntryOnce(const ProductTiling& tiling) const {
    std::uint32_t end = 0;
    for (const RowRange& rows : tiling.tiles) {
      ASSERT_LE(end, rows.begin);
      EXPECT_TRUE(matrix_.bins({end, rows.begin}).empty());
      EXPECT_LE(rows.end - rows.begin, tiling.shape.rows);
      EXPECT_LE(matrix_.bins(rows).size(), tiling.shape.entries);
      end = rows.end;
    }
    EXPECT_TRUE(matrix_.bins({end, matrix_.rowCount()}).empty());
  }

  Problem problem_ = randomProblem({.rows = 50'000, .bins = 100'000, .queries = 0}, 1);
  CheckedMatrix matrix_{problem_.matrix.view(), 1};
  ProductCosts costs_{
      64, [](const StepShape& s) { return std::size_t{4} * s.columns * (s.rows + s.bins); },
      [](std::uint32_t rows, std::uint32_t entries) { return std::size_t{4} * (rows + entries); }};
};

TEST_F(Tiling, CoversTheMatrixWithinAnyBudget) {
  for (std::size_t budget = 3 * kMebibyte; budget < 300 * kMebibyte; budget += budget / 7) {
    for (const std::uint32_t max_tile_rows : {1U, 3000U, kMaxRows}) {
      const ProductTiling tiling = planTiling(matrix_, costs_, budget, max_tile_rows);
      EXPECT_LE(totalBytes(tiling), budget);
      expectEveryEntryOnce(tiling);
    }
  }
}

TEST_F(Tiling, KeepsTilesResidentAndBlocksWideOnlyWhereThereIsRoom) {
  const ProductTiling roomy = planTiling(matrix_, costs_, 1000 * kMebibyte, kMaxRows);
  EXPECT_EQ(roomy.shape.columns, 64);
  EXPECT_EQ(roomy.resident_tiles, roomy.tiles.size());
  const ProductTiling tight = planTiling(matrix_, costs_, 4 * kMebibyte, kMaxRows);
  EXPECT_EQ(tight.shape.columns, StepShape::kLeastColumns);
  EXPECT_LT(tight.resident_tiles, tight.tiles.size());
}

TEST_F(Tiling, NamesTheLeastBudget) {
  try {
    planTiling(matrix_, costs_, 2 * kMebibyte, kMaxRows);
    FAIL() << "nothing was thrown";
  } catch (const EngineError& error) {
    EXPECT_STREQ(error.what(), "the search needs at least 3 MiB of GPU memory, and has 2 MiB");
  }
}

Digits digitsFor(std::uint32_t row_length, std::uint16_t weight, ExactRange range) {
  std::vector<std::uint32_t> bins(row_length);
  std::iota(bins.begin(), bins.end(), 0);
  const OwnedMatrix matrix(row_length, {bins});
  Query query;
  for (const std::uint32_t bin : bins) query.terms.push_back({bin, weight});
  QueryBatch batch;
  batch.add(query, CheckedMatrix(matrix.view(), 1));
  return chooseDigits(batch, range);
}

TEST(Digits, SplitOnlyWhatATypeCannotHold) {
  EXPECT_EQ(digitsFor(10, 127, kInt8Range).count, 1);
  EXPECT_EQ(digitsFor(10, 128, kInt8Range).count, 2);
  EXPECT_EQ(digitsFor(10, 65'535, kInt8Range).count, Digits::kMost);
  EXPECT_EQ(digitsFor(512, 32'768, kFloatRange).count, 1);
  EXPECT_EQ(digitsFor(513, 32'768, kFloatRange).count, 2);
  EXPECT_EQ(digitsFor(30'000, 65'535, kIntegerRange).count, 1);
}

}  // namespace
}  // namespace prefilter::test
