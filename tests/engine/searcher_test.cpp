// The public interface: what it refuses, and which engine it takes.
#include <gtest/gtest.h>

#include <stdexcept>
#include <utility>

#include "engine/owned_matrix.h"
#include "prefilter/search.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

OwnedMatrix smallMatrix() { return OwnedMatrix(10, {{1, 2}, {2, 9}}); }

void expectRefused(const OwnedMatrix& matrix, const Query& query = {}, std::size_t top_n = 1) {
  EXPECT_THROW(static_cast<void>(Searcher(matrix.view()).search({&query, 1}, top_n)),
               std::invalid_argument);
}

TEST(Searcher, FindsTheBestRows) {
  const OwnedMatrix matrix = smallMatrix();
  const std::vector<Query> queries{{.terms = {{2, 3}, {9, 1}}}, {.terms = {{1, 2}}}};
  EXPECT_EQ(Searcher(matrix.view()).search(queries, 5),
            (std::vector<HitList>{{{1, 4}, {0, 3}}, {{0, 2}}}));
}

TEST(Searcher, RefusesBrokenMatrices) {
  expectRefused(OwnedMatrix(10, {{2, 1}}));
  expectRefused(OwnedMatrix(10, {{2, 2}}));
  expectRefused(OwnedMatrix(10, {{10}}));
  expectRefused(OwnedMatrix(kMaxBins + 1));
  for (const auto& offsets : {std::vector<std::uint64_t>{}, {1, 4}, {0, 3}, {0, 9, 4}}) {
    OwnedMatrix matrix = smallMatrix();
    matrix.row_offsets = offsets;
    expectRefused(matrix);
  }
  OwnedMatrix matrix = smallMatrix();
  matrix.row_scales = {1};
  expectRefused(matrix);
}

TEST(Searcher, RefusesBrokenQueries) {
  expectRefused(smallMatrix(), {.terms = {{2, 1}, {1, 1}}});
  expectRefused(smallMatrix(), {.terms = {{2, 1}, {2, 1}}});
  expectRefused(smallMatrix(), {}, 0);
  expectRefused(smallMatrix(), {}, kMaxTopHits + 1);
}

TEST(Searcher, RefusesScoresThatCouldOverflow) {
  OwnedMatrix matrix = smallMatrix();
  expectRefused(matrix, {.terms = {}, .cost_per_bin = 1U << 30});
  matrix.row_scales = {1, 1U << 30};
  expectRefused(matrix, {.terms = {{9, 2}}});
}

TEST(Searcher, SearchesOnAfterARefusal) {
  const OwnedMatrix matrix = smallMatrix();
  Searcher searcher(matrix.view());
  const std::vector<Query> broken{{.terms = {{2, 1}, {1, 1}}}};
  const std::vector<Query> sound{{.terms = {{9, 1}}}};
  EXPECT_THROW(static_cast<void>(searcher.search(broken, 1)), std::invalid_argument);
  EXPECT_EQ(searcher.search(sound, 1), (std::vector<HitList>{{{1, 1}}}));
}

TEST(EngineChoice, AutoSaysWhyItFallsBack) {
  const EngineChoice choice = chooseEngine({.engine = "auto", .threads = 3, .gpu_device = 999});
  EXPECT_EQ(choice.name, "cpu");
  EXPECT_TRUE(choice.reason.starts_with("3 threads; chosen automatically because "));
}

TEST(EngineChoice, AutoGivesWayToTheCpuWhenTheGpuFails) {
  if (const EngineChoice choice = chooseEngine({}); choice.name != "gpu") {
    skipForLackOfGpu(choice.reason);
    return;
  }
  const OwnedMatrix matrix = smallMatrix();
  EXPECT_EQ(Searcher(matrix.view(), {.gpu_memory_bytes = 1}).engine().name, "cpu");

  Searcher searcher(matrix.view());
  EXPECT_EQ(searcher.engine().name, "gpu");
  bool has_failed = false;
  const auto failOnce = [&](std::size_t, Query& query) {
    if (!std::exchange(has_failed, true)) throw EngineError("the GPU is full");
    query.terms = {{9, 1}};
  };
  EXPECT_EQ(searcher.search(1, failOnce, 1), (std::vector<HitList>{{{1, 1}}}));
  EXPECT_EQ(searcher.engine().name, "cpu");
  EXPECT_TRUE(searcher.engine().reason.ends_with("because the GPU is full"));
}

TEST(EngineChoice, ANamedEngineThatCannotRunIsAnError) {
  EXPECT_THROW(static_cast<void>(chooseEngine({.engine = "gpu", .gpu_device = 999})), EngineError);
  EXPECT_THROW(static_cast<void>(chooseEngine({.engine = "abacus"})), std::invalid_argument);
}

}  // namespace
}  // namespace prefilter::test
