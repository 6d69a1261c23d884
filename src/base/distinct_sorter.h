#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/spool.h"

namespace prefilter {

/// Sorts more records than fit in memory, and drops the repeats. Throws CannotWrite.
template <typename Record>
class DistinctSorter {
 public:
  /// What exceeds `most_in_memory` waits in sorted runs, on disk beside `path`.
  DistinctSorter(std::size_t most_in_memory, const std::string& path)
      : most_in_memory_(most_in_memory), spool_(path) {}

  void add(const Record& record) {
    held_.push_back(record);
    if (held_.size() >= most_in_memory_) writeRun();
  }

  /// Ascending. To be called once, after the last add().
  template <typename Visit>
  void forEach(const Visit& visit) {
    writeRun();
    held_.shrink_to_fit();
    std::vector<Run*> heap;
    for (Run& run : runs_) {
      if (readOn(run)) heap.push_back(&run);
    }
    const auto head = [](const Run* run) { return run->buffer.back(); };
    std::ranges::make_heap(heap, std::greater{}, head);
    for (std::optional<Record> last; !heap.empty();) {
      std::ranges::pop_heap(heap, std::greater{}, head);
      Run& run = *heap.back();
      const Record record = head(&run);
      if (std::exchange(last, record) != record) visit(record);
      run.buffer.pop_back();
      if (!run.buffer.empty() || readOn(run)) {
        std::ranges::push_heap(heap, std::greater{}, head);
      } else {
        heap.pop_back();
      }
    }
  }

 private:
  struct Run {
    /// The records of the spool that are yet to be read.
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    /// Descending, so that the next is the last.
    std::vector<Record> buffer{};
  };

  void writeRun() {
    std::ranges::sort(held_);
    held_.erase(std::ranges::unique(held_).begin(), held_.end());
    for (const Record& record : held_) spool_.writeRecord(record);
    const std::uint64_t begin = runs_.empty() ? 0 : runs_.back().end;
    runs_.push_back({begin, begin + held_.size()});
    held_.clear();
  }

  /// Fills the run's buffer. Returns false at its end.
  bool readOn(Run& run) const {
    const std::size_t share = std::max<std::size_t>(1, most_in_memory_ / runs_.size());
    run.buffer.resize(std::min<std::uint64_t>(share, run.end - run.begin));
    spool_.read(run.begin * sizeof(Record),
                {reinterpret_cast<char*>(run.buffer.data()), std::span(run.buffer).size_bytes()});
    run.begin += run.buffer.size();
    std::ranges::reverse(run.buffer);
    return !run.buffer.empty();
  }

  std::size_t most_in_memory_;
  Spool spool_;
  std::vector<Record> held_;
  std::vector<Run> runs_;
};

}  // namespace prefilter
