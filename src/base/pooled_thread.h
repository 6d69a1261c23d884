#pragma once

#include <functional>
#include <future>

namespace prefilter {

/// Like std::jthread, but borrows its thread from the one pool of the process. The pool grows when
/// none is idle, so work never waits for other work, and may block or start more.
class PooledThread {
 public:
  /// `work` must not throw. Throws std::system_error if no thread can be started.
  explicit PooledThread(std::function<void()> work);
  PooledThread(const PooledThread&) = delete;
  PooledThread& operator=(const PooledThread&) = delete;
  ~PooledThread() { done_.wait(); }

 private:
  std::future<void> done_;
};

}  // namespace prefilter
