#include <gtest/gtest.h>

#include "engine/batch_loop.h"
#include "engine/owned_matrix.h"

namespace prefilter::test {
namespace {

/// Answers each query with its cost as the row, and something of its batch as the score.
template <std::size_t (QueryBatch::*kScore)() const>
class EchoEngine final : public Engine {
 public:
  [[nodiscard]] Schedule schedule(std::size_t /*top_n*/) const override {
    return {.max_batch_size = 5, .max_batch_bytes = 2 * sizeof(QueryEntry)};
  }
  [[nodiscard]] std::unique_ptr<Worker> makeWorker() override { return std::make_unique<Echo>(); }

 private:
  struct Echo final : Worker {
    void search(const QueryBatch& batch, std::size_t /*top_n*/, std::span<HitList> hits) override {
      for (std::size_t i = 0; i < batch.size(); ++i) {
        hits[i] = {{batch.entry(i).cost_per_bin, static_cast<std::int32_t>((batch.*kScore)())}};
      }
    }
  };
};

TEST(BatchLoop, EndsABatchAtItsLimitInBytesAndLosesNoQuery) {
  const OwnedMatrix empty(1);
  const CheckedMatrix matrix(empty.view(), 1);
  const auto source = [](std::size_t index, Query& query) {
    query.cost_per_bin = static_cast<std::uint32_t>(index);
  };
  const auto hits =
      BatchLoop(matrix, std::make_unique<EchoEngine<&QueryBatch::size>>()).run(10, source, 1);
  for (std::uint32_t i = 0; i < 10; ++i) EXPECT_EQ(hits.at(i), (HitList{{i, i % 5 == 4 ? 1 : 2}}));
}

TEST(BatchLoop, PromisesLaterBatchesOnlyAsFarAsOneSpansTheMatrix) {
  OwnedMatrix rows(1);
  for (int row = 0; row < 100; ++row) rows.addRow({0});
  const CheckedMatrix matrix(rows.view(), 1);
  BatchLoop loop(matrix, std::make_unique<EchoEngine<&QueryBatch::batchesToCome>>());
  const auto promiseFor = [&](RowRange range) {
    const auto source = [&](std::size_t, Query& query) { query.ranges = {range}; };
    return loop.run(201, source, 1).front().front().score;
  };
  EXPECT_EQ(promiseFor({0, 100}), 100);
  EXPECT_EQ(promiseFor({40, 50}), 10);
}

}  // namespace
}  // namespace prefilter::test
