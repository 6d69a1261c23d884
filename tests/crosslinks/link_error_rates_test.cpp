#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "crosslinks/link_error_rates.h"

namespace prefilter::test {
namespace {

TEST(LinkErrorRates, FollowAnExampleByHand) {
  const std::vector<Competitor> competitors{{9, 0}, {8, 0}, {7, 1}, {6, 0}, {5, 0}, {4, 1},
                                            {3, 1}, {2, 2}, {1, 1}, {0, 0}, {-1, 2}};
  EXPECT_EQ(qValuesOf(competitors),
            (std::vector<float>{0, 0, 0.25, 0.25, 0.25, 0.5, 0.5, 0.5, 0.75, 1, 1}));
}

TEST(LinkErrorRates, AreTheLeastOfAllThresholdsWhateverTheTies) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Competitor> competitors(random() % 60);
    for (Competitor& one : competitors) {
      one = {static_cast<float>(random() % 12) - 2,
             std::max(0, static_cast<int>(random() % 7) - 4)};
    }
    std::vector<float> expected(competitors.size(), 1);
    for (int threshold = 1; threshold < 10; ++threshold) {
      const auto passes = [&](Competitor one) {
        return one.score >= static_cast<float>(threshold);
      };
      std::array<double, 3> counts{};
      for (const Competitor one : competitors) counts[one.decoys] += passes(one) ? 1 : 0;
      const auto fdr = static_cast<float>(std::max(0.0, counts[1] - counts[2]) / counts[0]);
      for (std::size_t i = 0; i < competitors.size() && counts[0] > 0; ++i) {
        if (passes(competitors[i])) expected[i] = std::min(expected[i], fdr);
      }
    }
    EXPECT_EQ(qValuesOf(competitors), expected);
  }
}

}  // namespace
}  // namespace prefilter::test
