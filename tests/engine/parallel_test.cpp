#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <latch>
#include <set>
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

/// Returns only if all its tasks run at once.
void meetOnThreads(unsigned threads) {
  std::latch all(threads);
  parallelFor(threads, threads, [&](std::size_t, unsigned) { all.arrive_and_wait(); });
}

TEST(Parallel, LaterCallsUseTheThreadsOfEarlierOnes) {
  constexpr std::size_t kCalls = 200;
  std::set<pid_t> helpers;
  for (std::size_t call = 0; call < kCalls; ++call)
    helpers.insert(BackgroundWork<pid_t>(true, gettid).get());
  EXPECT_LT(helpers.size(), kCalls / 4);
}

TEST(Parallel, NestedTasksThatWaitForEachOtherAllGetAThread) {
  std::latch all(16);
  std::atomic<unsigned> sum_of_workers = 0;
  parallelFor(4, 4, [&](std::size_t, unsigned) {
    parallelFor(4, 4, [&](std::size_t, unsigned worker) {
      all.arrive_and_wait();
      sum_of_workers += worker;
    });
  });
  EXPECT_EQ(sum_of_workers, 4 * (0 + 1 + 2 + 3));
}

TEST(Parallel, AForkedChildStartsThreadsOfItsOwnAndExits) {
  if (std::getenv("TSAN_OPTIONS") != nullptr) GTEST_SKIP() << "TSan refuses threads after a fork";
  meetOnThreads(4);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    meetOnThreads(4);
    // LeakSanitizer would look for the parent's threads.
    if (std::getenv("LSAN_OPTIONS") != nullptr) std::_Exit(0);
    std::exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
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
