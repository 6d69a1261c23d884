#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <future>
#include <utility>

#include "base/parallel.h"

namespace prefilter {

/// Long work beside its owner's, which an InterruptionCheck still reaches: the owner polls its own
/// check while it waits, and work that it no longer waits for stops at its next poll.
template <typename Result>
class BackgroundWork {
 public:
  /// Without a thread of its own, `work` runs when it is awaited.
  template <typename Work>
  BackgroundWork(bool on_own_thread, Work work)
      : result_(on_own_thread ? startAbandonable(std::move(work))
                              : std::async(std::launch::deferred, std::move(work))) {}
  BackgroundWork(const BackgroundWork&) = delete;
  BackgroundWork& operator=(const BackgroundWork&) = delete;
  ~BackgroundWork() { is_abandoned_ = true; }

  /// To be called once. Throws what the work or this thread's check throws.
  Result get() {
    while (result_.wait_for(kTimeBetweenPolls) == std::future_status::timeout) {
      InterruptionCheck::poll();
    }
    return result_.get();
  }

 private:
  struct Abandoned : std::exception {};
  static constexpr std::chrono::milliseconds kTimeBetweenPolls{20};

  template <typename Work>
  std::future<Result> startAbandonable(Work work) {
    return std::async(std::launch::async, [this, work = std::move(work)] {
      const InterruptionCheck check([this] {
        if (is_abandoned_) throw Abandoned();
      });
      return work();
    });
  }

  std::atomic<bool> is_abandoned_ = false;
  // Its destructor waits for the thread, which reads the flag above.
  std::future<Result> result_;
};

}  // namespace prefilter
