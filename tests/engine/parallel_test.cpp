#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "base/parallel.h"

namespace prefilter {
namespace {

TEST(Parallel, BlocksCoverEveryIndexOnce) {
  std::vector<int> visits(1001);
  parallelForBlocks(visits.size(), 64, 5, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ++visits[i];
  });
  EXPECT_EQ(visits, std::vector<int>(1001, 1));
}

TEST(Parallel, ReportsTheFirstFailureWhateverTheThreads) {
  for (const unsigned threads : {1U, 8U}) {
    try {
      parallelFor(1000, threads, [](std::size_t index, unsigned) {
        if (index >= 17) throw std::runtime_error(std::to_string(index));
      });
      FAIL() << "nothing was thrown";
    } catch (const std::runtime_error& error) {
      EXPECT_STREQ(error.what(), "17");
    }
  }
}

}  // namespace
}  // namespace prefilter
