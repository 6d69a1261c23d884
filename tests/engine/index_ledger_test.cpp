#include "core/index_ledger.h"

#include <gtest/gtest.h>

namespace prefilter::test {
namespace {

constexpr IndexCosts kCosts{.to_build = 1000, .per_query = 10};

TEST(IndexLedger, NeverIndexesForWindowsThatAreQuickerWithout) {
  IndexLedger ledger(kCosts, Indexing::kOnceItPays);
  for (int batch = 0; batch < 100; ++batch) {
    EXPECT_FALSE(ledger.favoursIndex({.queries = 500, .rows = 4000}));
  }
}

TEST(IndexLedger, IndexesOnceTheSavingsReachTheCost) {
  IndexLedger ledger(kCosts, Indexing::kOnceItPays);
  for (int building = 0; building < 2; ++building) {
    EXPECT_FALSE(ledger.favoursIndex({.queries = 2, .rows = 520}));
    EXPECT_FALSE(ledger.favoursIndex({.queries = 1, .rows = 509}));
    EXPECT_TRUE(ledger.favoursIndex({.queries = 1, .rows = 11}));
  }
  EXPECT_TRUE(ledger.favoursIndex({.queries = 1, .rows = 5000}));
}

TEST(IndexLedger, LooksAheadFromSeveralQueriesButNotFromOne) {
  IndexLedger ledger(kCosts, Indexing::kOnceItPays);
  EXPECT_FALSE(ledger.favoursIndex({.queries = 1, .rows = 110, .batches_to_come = 99}));
  const Demand two{.queries = 2, .rows = 220, .batches_to_come = 7};
  EXPECT_TRUE(ledger.favoursIndex(two));
  EXPECT_FALSE(ledger.favoursIndex(two)) << "an index that was not kept promises nothing";
}

TEST(IndexLedger, CanBeOverruled) {
  EXPECT_TRUE(IndexLedger(kCosts, Indexing::kAtOnce).favoursIndex({.queries = 1, .rows = 1}));
  EXPECT_FALSE(IndexLedger(kCosts, Indexing::kNever).favoursIndex({.queries = 1, .rows = 5000}));
}

}  // namespace
}  // namespace prefilter::test
