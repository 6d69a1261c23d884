#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>

#include "base/records.h"

namespace prefilter {

/// Keeps values until a later stage needs them: the first in memory, and the rest in a nameless
/// file. Any thread may call it. Throws CannotWrite.
class Spool {
 public:
  struct Block {
    /// Null if it is in the file.
    const char* held = nullptr;
    std::uint64_t begin = 0;
    std::size_t bytes = 0;
  };

  /// The file lies beside the output that it serves, which its errors name.
  explicit Spool(std::string output_path, std::uint64_t most_in_memory = 0);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  /// `buffer` is the caller's scratch memory.
  template <typename Value>
  Block store(const Value& value, std::string& buffer) {
    buffer.clear();
    putField(buffer, value);
    return put(buffer);
  }

  /// Spans in `value` last as long as the spool, and until `buffer` changes.
  template <typename Value>
  void load(Block block, Value& value, std::string& buffer) const {
    std::string_view bytes = get(block, buffer);
    takeField(bytes, value);
  }

 private:
  Block put(std::string_view bytes);
  std::string_view get(Block block, std::string& buffer) const;
  void require(bool succeeded) const;

  std::string output_path_;
  int descriptor_ = -1;
  std::atomic<std::uint64_t> file_bytes_ = 0;
  std::mutex mutex_;
  std::uint64_t room_in_memory_;
  std::deque<std::string> held_;
};

}  // namespace prefilter
