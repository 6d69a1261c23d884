#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "base/pooled_thread.h"

namespace prefilter {

/// Long work beside its owner's, which an InterruptionCheck still reaches: the owner polls its own
/// check while it waits, and work that it no longer waits for stops at its next poll.
template <typename Result>
class BackgroundWork {
 public:
  /// Without a thread of its own, `work` runs when it is awaited.
  template <typename Work>
  BackgroundWork(bool on_own_thread, Work work) : work_(std::move(work)) {
    if (!on_own_thread) return;
    thread_.emplace([this] {
      const InterruptionCheck check([this] {
        if (is_abandoned_) throw Abandoned();
      });
      work_();
    });
  }
  BackgroundWork(const BackgroundWork&) = delete;
  BackgroundWork& operator=(const BackgroundWork&) = delete;
  ~BackgroundWork() { is_abandoned_ = true; }

  /// To be called once. Throws what the work or this thread's check throws.
  Result get() {
    if (!thread_) work_();
    while (result_.wait_for(kTimeBetweenPolls) == std::future_status::timeout) {
      InterruptionCheck::poll();
    }
    return result_.get();
  }

 private:
  struct Abandoned : std::exception {};
  static constexpr std::chrono::milliseconds kTimeBetweenPolls{20};

  std::packaged_task<Result()> work_;
  std::future<Result> result_ = work_.get_future();
  std::atomic<bool> is_abandoned_ = false;
  // Its destructor waits for the work, which uses the members above.
  std::optional<PooledThread> thread_;
};

}  // namespace prefilter
