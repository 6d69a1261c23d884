#pragma once

#include <cstddef>
#include <functional>

namespace prefilter {

/// `requested`, or for 0 the number of cores that this process may use.
unsigned resolveThreads(unsigned requested);

/// While it lives, its thread calls `check` between the tasks that it runs for the functions below.
/// If that throws, the work stops as if a task had. This is how Ctrl-C reaches a search in Python.
class InterruptionCheck {
 public:
  explicit InterruptionCheck(std::function<void()> check);
  InterruptionCheck(const InterruptionCheck&) = delete;
  InterruptionCheck& operator=(const InterruptionCheck&) = delete;
  ~InterruptionCheck();

  /// Calls this thread's check, if it has one.
  static void poll();

 private:
  std::function<void()> check_;
  const InterruptionCheck* outer_;
};

/// Runs `task(index, worker)` for every index below `count`, on up to `threads` threads that are
/// numbered by `worker`. After a task throws no more are started, and the exception of the lowest
/// index reaches the caller, as it would on one thread.
void parallelFor(std::size_t count, unsigned threads,
                 const std::function<void(std::size_t index, unsigned worker)>& task);

/// Like parallelFor(), but each `prepare` is followed by a `finish` on the same thread, and those
/// run one at a time, in the order of the indices.
void parallelThenInOrder(std::size_t count, unsigned threads,
                         const std::function<void(std::size_t index, unsigned worker)>& prepare,
                         const std::function<void(std::size_t index, unsigned worker)>& finish);

/// Runs `task(begin, end)` over consecutive blocks of `block_size` indices.
void parallelForBlocks(std::size_t count, std::size_t block_size, unsigned threads,
                       const std::function<void(std::size_t begin, std::size_t end)>& task);

}  // namespace prefilter
