// The pool is not oneTBB's, which the users of the libraries would have to link, and which does not
// survive a fork.
#include "base/pooled_thread.h"

#include <pthread.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdlib>
#include <list>
#include <mutex>
#include <new>
#include <optional>
#include <system_error>
#include <utility>

namespace prefilter {
namespace {

class ThreadPool {
 public:
  static ThreadPool& instance() {
    // It is never destroyed, since a thread may still be at work when the process exits.
    alignas(ThreadPool) static std::array<std::byte, sizeof(ThreadPool)> storage;
    static ThreadPool* const pool = [] {
      // A forked child has none of the threads, and may have inherited the lock.
      pthread_atfork(nullptr, nullptr, [] { new (storage.data()) ThreadPool; });
      // dlclose() calls this too, before it unmaps the code that idle threads wait in.
      std::atexit([] { instance().close(); });
      return new (storage.data()) ThreadPool;
    }();
    return *pool;
  }

  std::future<void> start(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    if (idle_ == tasks_.size()) addThread();
    tasks_.push_back({std::move(work)});
    has_news_.notify_one();
    return tasks_.back().done.get_future();
  }

 private:
  struct Task {
    std::function<void()> work;
    std::promise<void> done{};
  };

  /// A thread ends after so long without work, so that a host program is not left with any.
  static constexpr std::chrono::seconds kLongestIdleTime{1};

  void addThread() {
    const auto body = [](void* pool) -> void* {
      static_cast<ThreadPool*>(pool)->serve();
      return nullptr;
    };
    pthread_t thread{};
    if (const int error = pthread_create(&thread, nullptr, body, this); error != 0)
      throw std::system_error(error, std::generic_category());
    ++idle_;
  }

  void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      has_news_.wait_for(lock, kLongestIdleTime, [&] { return !tasks_.empty() || is_closed_; });
      --idle_;
      if (tasks_.empty()) break;
      Task task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      std::exchange(task.work, {})();
      lock.lock();
      // The owner hears of the end only once the thread is idle, so its next task finds it.
      ++idle_;
      task.done.set_value();
    }
    has_ended_.notify_all();
    joinLastEnded(lock, pthread_self());
  }

  void close() {
    std::unique_lock lock(mutex_);
    is_closed_ = true;
    has_news_.notify_all();
    has_ended_.wait(lock, [&] { return idle_ == 0; });
    joinLastEnded(lock, std::nullopt);
  }

  /// Each thread that ends joins the one before it, so to join the last is to join them all.
  void joinLastEnded(std::unique_lock<std::mutex>& lock, std::optional<pthread_t> successor) {
    const std::optional<pthread_t> ended = std::exchange(last_ended_, successor);
    lock.unlock();
    if (ended) pthread_join(*ended, nullptr);
  }

  std::mutex mutex_;
  std::condition_variable has_news_;
  std::condition_variable has_ended_;
  /// Those that no thread has taken yet. There are at least as many idle threads.
  std::list<Task> tasks_;
  std::size_t idle_ = 0;
  bool is_closed_ = false;
  std::optional<pthread_t> last_ended_;
};

}  // namespace

PooledThread::PooledThread(std::function<void()> work)
    : done_(ThreadPool::instance().start(std::move(work))) {}

}  // namespace prefilter
