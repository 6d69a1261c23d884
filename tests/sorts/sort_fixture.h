#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <vector>

#include "support/skip.h"

namespace prefilter::test {

template <typename Parameter>
class SortFixture : public testing::TestWithParam<Parameter> {
 protected:
  void SetUp() override { requireEngine(kGpuEngine); }

  /// 0, 1, and the lengths around each power of two that a block or a few merges handle.
  static std::vector<std::uint32_t> awkwardLengths() {
    std::vector<std::uint32_t> lengths{0, 3000, 5000};
    for (std::uint32_t power = 2; power <= 16'384; power *= 2) {
      lengths.insert(lengths.end(), {power - 1, power, power + 1});
    }
    return lengths;
  }

  std::mt19937_64 random_{1};
};

}  // namespace prefilter::test
