// The GPU's rows, which it computes from the peptides, against the oracle on the host's rows.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "engine/batch_loop.h"
#include "engine/engine_table.h"
#include "engine/gpu/memory_meter.h"
#include "engine/oracle.h"
#include "engine/owned_matrix.h"
#include "engine/peptide_matrix.h"
#include "library/small_search.h"
#include "peptides/chemistry/fragments.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

class ComputedRows : public testing::Test {
 protected:
  void SetUp() override { requireEngine(kGpuEngine); }

  /// Searches the bins of some rows among their `window` neighbours. Returns the GPU's peak bytes.
  static std::size_t expectOracleHits(const FragmentOptions& fragments, std::uint32_t window,
                                      const EngineSettings& settings) {
    static const SmallSearch search(randomProteins(2000, 1), plainSettings());
    const FragmentIons ions(search.space.chemistry, search.space.alphabet);
    const PeptideMatrix packed =
        peptideMatrix(search.peptides, rowRule(ions, fragments.tolerance, fragments.ion_types));
    const FragmentTable table = buildFragmentTable(packed, settings.threads);

    std::vector<Query> queries;
    for (std::uint32_t row = 0; row < packed.shape.rowCount(); row += 997) {
      Query& query = queries.emplace_back(Query{.terms = {}, .cost_per_bin = 3});
      query.ranges = {{row - std::min(row, window / 2), row + window / 2}};
      for (auto i = table.row_offsets[row]; i < table.row_offsets[row + 1]; ++i) {
        query.terms.push_back({table.bins[i], static_cast<std::uint16_t>(1 + i % 127)});
      }
    }
    EXPECT_GT(queries.size(), 10);

    constexpr std::size_t kTopN = 50;
    gpu::memoryMeter().takePeak();
    BatchLoop loop(packed.shape, findEngine(kGpuEngine).make_from_peptides(packed, settings));
    const auto hits = loop.run(
        queries.size(), [&](std::size_t i, Query& query) { query = queries[i]; }, kTopN);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      EXPECT_EQ(hits[i], oracleHits(table.matrix(), queries[i], kTopN)) << "query " << i;
    }
    return gpu::memoryMeter().takePeak();
  }
};

using enum IonType;

TEST_F(ComputedRows, AgreesWithAndWithoutAnIndex) {
  const std::vector<FragmentOptions> cases{
      {{20, true}, {kB, kY}}, {{0.5, false}, {kY}}, {{5, false}, {kA, kB, kC, kX, kY, kZ}}};
  for (const FragmentOptions& fragments : cases) {
    for (const Indexing indexing : {Indexing::kAtOnce, Indexing::kNever}) {
      expectOracleHits(fragments, 10'000,
                       {.threads = 2, .max_tile_rows = 256, .indexing = indexing});
    }
  }
}

TEST_F(ComputedRows, BuildsNoIndexForNarrowWindows) {
  const auto peakBytes = [](Indexing indexing) {
    return expectOracleHits({{0.02, false}, {kB, kY}}, 100, {.indexing = indexing});
  };
  EXPECT_LT(2 * peakBytes(Indexing::kOnceItPays), peakBytes(Indexing::kAtOnce));
}

TEST_F(ComputedRows, KeepsWithinATinyBudget) {
  constexpr std::size_t kBudget = 4 << 20;
  for (const Indexing indexing : {Indexing::kAtOnce, Indexing::kNever}) {
    EXPECT_LE(expectOracleHits({{0.5, false}, {kB, kY}}, 10'000,
                               {.gpu_memory_bytes = kBudget, .indexing = indexing}),
              kBudget);
  }
}

}  // namespace
}  // namespace prefilter::test
