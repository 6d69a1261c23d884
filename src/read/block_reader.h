#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "read/input_file.h"

namespace prefilter {

/// Reads a file in blocks, from start to end. Other threads can fetch the blocks of a plain file
/// ahead, since one thread alone does not read fast enough for many parsers. Throws CorruptInput.
class BlockReader {
 public:
  BlockReader(const std::string& path, std::size_t block_bytes)
      : file_(path), block_bytes_(block_bytes), is_gzipped_(file_.isGzipped()) {}

  /// Appends nothing at the end of the file. Calls come one at a time.
  void appendNext(std::string& text) {
    const std::size_t size = text.size();
    if (is_gzipped_) {
      text.resize(size + block_bytes_);
      text.resize(size + file_.read({text.data() + size, block_bytes_}));
      return;
    }
    std::unique_lock lock(mutex_);
    if (ahead_.empty()) fetch(lock);
    std::future<std::string> next = std::move(ahead_.front());
    ahead_.pop_front();
    lock.unlock();
    std::string block = next.get();
    text += block;
    bytes_taken_ += block.size();
    lock.lock();
    spare_.push_back(std::move(block));
  }

  /// Any thread may call it at any time. A failure waits for the appendNext() of its block.
  void readAhead(std::size_t most_blocks) {
    std::unique_lock lock(mutex_);
    if (!is_gzipped_ && ahead_.size() < most_blocks && offset_ < file_.size()) fetch(lock);
  }

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  [[nodiscard]] double fractionRead() const {
    if (is_gzipped_) return file_.fractionRead();
    return bytes_taken_ >= file_.size()
               ? 1
               : static_cast<double>(bytes_taken_) / static_cast<double>(file_.size());
  }

 private:
  /// Takes the next place in the queue, and fills it without the lock.
  void fetch(std::unique_lock<std::mutex>& lock) {
    std::string block;
    if (!spare_.empty()) {
      block = std::move(spare_.back());
      spare_.pop_back();
    }
    std::packaged_task task([&, offset = std::exchange(offset_, offset_ + block_bytes_)] {
      block.resize(block_bytes_);
      block.resize(file_.readStored(offset, block));
      return std::move(block);
    });
    ahead_.push_back(task.get_future());
    lock.unlock();
    task();
    lock.lock();
  }

  InputFile file_;
  std::size_t block_bytes_;
  bool is_gzipped_;
  std::uint64_t bytes_taken_ = 0;

  std::mutex mutex_;
  /// Of the first block that is not in the queue yet.
  std::uint64_t offset_ = 0;
  std::deque<std::future<std::string>> ahead_;
  /// Blocks that were used, so that their pages need not be mapped again.
  std::vector<std::string> spare_;
};

}  // namespace prefilter
