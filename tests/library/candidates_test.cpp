#include <gtest/gtest.h>

#include "engine/owned_matrix.h"
#include "search/select/candidates.h"

namespace prefilter::test {
namespace {

/// Each row has its mass as its one position.
PeptideTable tableOfMasses(Mass first, std::size_t count) {
  PeptideTable table;
  for (std::size_t row = 0; row < count; ++row) {
    table.masses.push_back(first + static_cast<Mass>(row));
    table.symbol_offsets.push_back(0);
    table.positions.push_back(table.masses.back());
    table.position_offsets.push_back(row + 1);
  }
  return table;
}

TEST(Candidates, KeepEachPeptideOnceAndPreferTheEarlierPartitionOnTies) {
  Candidates best{std::vector<HitList>(3)};
  best.merge(std::vector<HitList>{{{40'000, 9}, {31, 5}}, {{40'000, 7}, {32, 1}}, {}},
             tableOfMasses(0, 50'000), 2, 2);
  best.merge(std::vector<HitList>{{{7, 5}}, {{3, 8}}, {{3, 2}}}, tableOfMasses(50'000, 10), 2, 2);

  EXPECT_EQ(best.peptides->masses, (BigVector<Mass>{31, 40'000, 50'003}));
  EXPECT_EQ(best.peptides->positions, (BigVector<Position>{31, 40'000, 50'003}));
  EXPECT_EQ(best.lists, (std::vector<HitList>{{{1, 9}, {0, 5}}, {{2, 8}, {1, 7}}, {{2, 2}}}));
}

}  // namespace
}  // namespace prefilter::test
