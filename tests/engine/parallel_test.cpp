#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "base/background_work.h"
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

TEST(BackgroundWork, GivesTheResultOnEitherThread) {
  const auto threadOfWork = [](bool on_own_thread) {
    return BackgroundWork<std::thread::id>(on_own_thread, std::this_thread::get_id).get();
  };
  EXPECT_NE(threadOfWork(true), std::this_thread::get_id());
  EXPECT_EQ(threadOfWork(false), std::this_thread::get_id());
}

TEST(BackgroundWork, StopsWhenItsOwnerIsInterrupted) {
  const InterruptionCheck check([] { throw std::runtime_error("Ctrl-C"); });
  const auto endless = [] {
    for (;;) InterruptionCheck::poll();
  };
  EXPECT_THROW(BackgroundWork<void>(true, endless).get(), std::runtime_error);
  EXPECT_THROW(BackgroundWork<void>(false, endless).get(), std::runtime_error);
}

}  // namespace
}  // namespace prefilter
