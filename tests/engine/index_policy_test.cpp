#include <gtest/gtest.h>

#include "engine/index_policy.h"

namespace prefilter::test {
namespace {

constexpr IndexCosts kCosts{.to_build = 1000, .per_query = 10};

TEST(IndexPolicy, NeverIndexesForWindowsThatAreQuickerWithout) {
  IndexPolicy policy(kCosts, Indexing::kOnceItPays);
  for (int batch = 0; batch < 100; ++batch) {
    EXPECT_FALSE(policy.favoursIndex({.queries = 500, .rows = 4000}));
  }
}

TEST(IndexPolicy, IndexesOnceTheSavingsReachTheCost) {
  IndexPolicy policy(kCosts, Indexing::kOnceItPays);
  for (int building = 0; building < 2; ++building) {
    EXPECT_FALSE(policy.favoursIndex({.queries = 2, .rows = 520}));
    EXPECT_FALSE(policy.favoursIndex({.queries = 1, .rows = 509}));
    EXPECT_TRUE(policy.favoursIndex({.queries = 1, .rows = 11}));
  }
  EXPECT_TRUE(policy.favoursIndex({.queries = 1, .rows = 5000}));
}

TEST(IndexPolicy, LooksAheadFromSeveralQueriesButNotFromOne) {
  IndexPolicy policy(kCosts, Indexing::kOnceItPays);
  EXPECT_FALSE(policy.favoursIndex({.queries = 1, .rows = 110, .batches_to_come = 99}));
  const Demand two{.queries = 2, .rows = 220, .batches_to_come = 7};
  EXPECT_TRUE(policy.favoursIndex(two));
  EXPECT_FALSE(policy.favoursIndex(two)) << "an index that was not kept promises nothing";
}

TEST(IndexPolicy, CanBeOverruled) {
  EXPECT_TRUE(IndexPolicy(kCosts, Indexing::kAtOnce).favoursIndex({.queries = 1, .rows = 1}));
  EXPECT_FALSE(IndexPolicy(kCosts, Indexing::kNever).favoursIndex({.queries = 1, .rows = 5000}));
}

}  // namespace
}  // namespace prefilter::test
