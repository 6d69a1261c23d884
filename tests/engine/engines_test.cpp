// Every engine of the table against the oracle.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <string>

#include "engine/batch_loop.h"
#include "engine/engine_table.h"
#include "engine/gpu/memory_meter.h"
#include "engine/oracle.h"
#include "engine/random_problem.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

class Engines : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { requireEngine(GetParam()); }

  static void expectOracleHits(const Problem& problem, std::initializer_list<std::size_t> top_ns,
                               EngineSettings settings = {.threads = 2}) {
    std::vector<HitList> expected;
    expected.reserve(problem.queries.size());
    for (const Query& query : problem.queries) {
      expected.push_back(oracleHits(problem.matrix.view(), query, std::max(top_ns)));
    }
    const bool has_index = GetParam() == kCpuEngine || GetParam() == kGpuEngine;
    for (const Indexing indexing : {Indexing::kOnceItPays, Indexing::kAtOnce, Indexing::kNever}) {
      SCOPED_TRACE("indexing " + std::to_string(static_cast<int>(indexing)));
      settings.indexing = indexing;
      expectHits(problem, expected, top_ns, settings);
      if (!has_index) break;
    }
  }

  /// A meter that saw nothing would keep to any budget.
  static void expectPeakWithin(std::size_t gpu_budget) {
    const std::size_t peak = gpu::memoryMeter().takePeak();
    EXPECT_EQ(peak > 0, GetParam() != kCpuEngine);
    EXPECT_LE(peak, gpu_budget);
  }

 private:
  /// Searches once for each list length, on one engine, so that its buffers are reused too.
  static void expectHits(const Problem& problem, const std::vector<HitList>& longest_lists,
                         std::initializer_list<std::size_t> top_ns,
                         const EngineSettings& settings) {
    const CheckedMatrix matrix(problem.matrix.view(), settings.threads);
    BatchLoop loop(matrix, findEngine(GetParam()).make(matrix, settings));
    const auto source = [&](std::size_t index, Query& query) { query = problem.queries[index]; };
    for (const std::size_t top_n : top_ns) {
      const auto hits = loop.run(problem.queries.size(), source, top_n);
      ASSERT_EQ(hits.size(), problem.queries.size());
      for (std::size_t i = 0; i < hits.size(); ++i) {
        HitList expected = longest_lists[i];
        expected.resize(std::min(expected.size(), top_n));
        ASSERT_EQ(hits[i], expected) << "query " << i << ", top " << top_n;
      }
    }
  }
};

TEST_P(Engines, AgreeOnRandomProblemsForAnyTileSizeAndThreadCount) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const ProblemShape shape{.rows = 200 + 400 * seed, .largest_scale = seed % 3 == 0 ? 50U : 0U};
    expectOracleHits(randomProblem(shape, seed), {1, 10, 100},
                     {.threads = 1 + seed % 4, .max_tile_rows = 8U << seed});
  }
}

TEST_P(Engines, AgreeAcrossFullSizeTilesUpToTheLongestList) {
  expectOracleHits(randomProblem({.rows = 70'000, .queries = 6}, 1), {5, 512, 513, kMaxTopHits});
}

TEST_P(Engines, AgreeOnMillionsOfEntries) {
  const ProblemShape shape{.rows = 17'000, .bins = 20'000, .longest_row = 700, .queries = 2};
  expectOracleHits(randomProblem(shape, 14), {2000});
}

TEST_P(Engines, AgreeWhenAlmostEveryScoreTies) {
  const ProblemShape shape{
      .rows = 40'000, .bins = 50, .longest_row = 3, .largest_weight = 1, .largest_cost = 0};
  expectOracleHits(randomProblem(shape, 2), {1, 100, 3000});
}

TEST_P(Engines, AgreeWhenEachRowBeatsAllBeforeIt) {
  Problem problem{OwnedMatrix(2), {Query{.terms = {{1, 1}}}}};
  for (std::uint32_t row = 0; row < 40'000; ++row) {
    problem.matrix.addRow({1});
    problem.matrix.row_scales.push_back(row + 1);
  }
  expectOracleHits(problem, {3, 1000});
}

TEST_P(Engines, AgreeWithThousandsOfTerms) {
  expectOracleHits(randomProblem({.bins = 9000, .most_terms = 12'000}, 3), {20});
}

TEST_P(Engines, AgreeWhenSumsPassSixteenBits) {
  expectOracleHits(randomProblem({.rows = 35'000, .bins = 500, .largest_weight = 65'535}, 4), {50});
}

TEST_P(Engines, AgreeAtTheLargestSixteenBitSum) {
  // 257 bins of weight 255 make exactly 65,535; one more unit must not carry into the next row.
  std::vector<std::uint32_t> all_bins(257);
  std::iota(all_bins.begin(), all_bins.end(), 0);
  Problem problem{OwnedMatrix(300), {Query{}, Query{}}};
  for (int row = 0; row < 4000; ++row) {
    problem.matrix.addRow(row % 401 == 0 ? all_bins : std::vector<std::uint32_t>{299});
  }
  for (Query& query : problem.queries) {
    for (const std::uint32_t bin : all_bins) query.terms.push_back({bin, 255});
  }
  problem.queries[1].terms[0].weight = 256;
  expectOracleHits(problem, {20});
}

TEST_P(Engines, KeepExactlyToRangeEdges) {
  Problem problem{OwnedMatrix(40), {}};
  Query query;
  for (std::uint32_t row = 0; row < 200; ++row) problem.matrix.addRow({row % 40});
  for (std::uint32_t bin = 0; bin < 40; ++bin) query.terms.push_back({bin, 3});
  for (const std::uint32_t begin : {0, 1, 7, 8, 63, 64, 65, 199, 200, 201}) {
    for (const std::uint32_t width : {0, 1, 8, 64, 65, 500}) {
      query.ranges = {{begin, begin + width}};
      problem.queries.push_back(query);
    }
  }
  expectOracleHits(problem, {200}, {.threads = 2, .max_tile_rows = 64});
}

TEST_P(Engines, AgreeOnEmptyInput) {
  const std::vector<Query> queries{
      {}, {.terms = {{0, 1}}}, {.terms = {{3, 0}, {99, 5}}}, {.terms = {{3, 1}}, .ranges = {}}};
  expectOracleHits({OwnedMatrix(0), queries}, {5});
  expectOracleHits({OwnedMatrix(0, {{}, {}}), queries}, {5});
  expectOracleHits({OwnedMatrix(4, {{}, {0, 3}, {}}), queries}, {5});
  expectOracleHits({OwnedMatrix(4, {{0}}), {}}, {5});
}

TEST_P(Engines, AgreeOverManyBatches) {
  expectOracleHits(randomProblem({.rows = 300, .queries = 4500, .most_terms = 60}, 5), {4});
}

TEST_P(Engines, AgreeWhileTheIndexTakesOverFromTheRows) {
  // Narrow windows come first, and are still being searched when the wide ones call for an index.
  Problem problem = randomProblem({.rows = 20'000, .queries = 256, .most_terms = 100}, 13);
  for (std::uint32_t i = 0; i < 192; ++i) problem.queries[i].ranges = {{100 * i, 100 * i + 20}};
  for (std::uint32_t i = 192; i < 256; ++i) problem.queries[i].ranges = {RowRange{}};
  expectOracleHits(problem, {5, 6, 7, 8}, {.threads = 4, .max_tile_rows = 128});
  expectOracleHits(problem, {5, 6, 7, 8}, {.gpu_memory_bytes = 8 << 20});
}

TEST_P(Engines, AgreeWhenBinsDifferOnlyInTheirHighBits) {
  Problem problem{OwnedMatrix(1 << 22), {Query{.terms = {{5, 1}, {(1 << 20) + 5, 2}}}}};
  for (std::uint32_t bit = 3; bit < 22; ++bit) problem.matrix.addRow({(1U << bit) + 5});
  expectOracleHits(problem, {20});
}

TEST_P(Engines, AgreeWhenSumsPassWhatAFloatHolds) {
  const ProblemShape shape{
      .rows = 300, .longest_row = 3000, .most_terms = 6000, .largest_weight = 65'535};
  expectOracleHits(randomProblem(shape, 6), {300});
}

TEST_P(Engines, AgreeWhenNearlyEveryEntryMatches) {
  // The worst case for a product whose memory grows with the matches.
  const ProblemShape shape{.rows = 8000, .bins = 100, .queries = 260, .most_terms = 2000};
  expectOracleHits(randomProblem(shape, 12), {30});
}

TEST_P(Engines, AgreeOnRowsOfEveryLength) {
  for (const std::uint32_t longest_row : {1, 30, 60, 130, 250, 600}) {
    expectOracleHits(randomProblem({.rows = 500, .longest_row = longest_row}, 7), {10});
  }
  // The longest row that is allowed, among empty ones.
  std::vector<std::uint32_t> longest(kMaxRowLength);
  std::iota(longest.begin(), longest.end(), 0);
  Problem problem = randomProblem({.rows = 0, .bins = kMaxRowLength, .queries = 1}, 8);
  problem.matrix = OwnedMatrix(kMaxRowLength, {{}, {5}, longest, {}, {}, longest, {0}, {}});
  expectOracleHits(problem, {10});
}

TEST_P(Engines, AgreeAndKeepWithinTinyMemoryBudgets) {
  const Problem problem = randomProblem({.rows = 250'000, .queries = 20, .largest_scale = 9}, 9);
  for (const std::size_t mebibytes : {8, 30}) {
    gpu::memoryMeter().takePeak();
    expectOracleHits(problem, {10, kMaxTopHits},
                     {.threads = 3, .gpu_memory_bytes = mebibytes << 20});
    expectPeakWithin(mebibytes << 20);
  }
}

TEST_P(Engines, AgreeWhenTheTermsAloneExceedTheBudget) {
  constexpr std::size_t kBudget = 8 << 20;
  const ProblemShape shape{.rows = 200, .bins = 9000, .queries = 600, .most_terms = 12'000};
  gpu::memoryMeter().takePeak();
  expectOracleHits(randomProblem(shape, 10), {3}, {.threads = 1, .gpu_memory_bytes = kBudget});
  expectPeakWithin(kBudget);
}

TEST_P(Engines, RefuseABudgetThatHoldsNothingIfTheyNeedOne) {
  const Problem problem = randomProblem({}, 11);
  const EngineSettings settings{.gpu_memory_bytes = 1000};
  if (GetParam() == kCpuEngine) {
    expectOracleHits(problem, {1}, settings);
  } else {
    EXPECT_THROW(expectOracleHits(problem, {1}, settings), EngineError);
  }
}

INSTANTIATE_TEST_SUITE_P(All, Engines, testing::ValuesIn(engineNames()), [](const auto& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace prefilter::test
