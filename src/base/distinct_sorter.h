#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/spool.h"

namespace prefilter {

/// Sorts more records than fit in memory, and drops the repeats. Throws CannotWrite.
template <typename Record>
class DistinctSorter {
 public:
  /// What exceeds `most_in_memory` waits in sorted runs in `spool`.
  DistinctSorter(std::size_t most_in_memory, Spool& spool)
      : most_in_memory_(most_in_memory), spool_(spool) {}

  void add(const Record& record) {
    held_.push_back(record);
    if (held_.size() >= most_in_memory_) writeRun();
  }

  /// Ascending. To be called once, after the last add().
  template <typename Visit>
  void forEach(const Visit& visit) {
    writeRun();
    std::erase_if(runs_, [&](Run& run) { return !readOn(run); });
    const auto head = [](const Run& run) { return run.records.back(); };
    std::ranges::make_heap(runs_, std::greater{}, head);
    for (std::optional<Record> last; !runs_.empty();) {
      std::ranges::pop_heap(runs_, std::greater{}, head);
      Run& run = runs_.back();
      if (std::exchange(last, head(run)) != head(run)) visit(head(run));
      run.records.pop_back();
      if (run.records.empty() && !readOn(run)) {
        runs_.pop_back();
      } else {
        std::ranges::push_heap(runs_, std::greater{}, head);
      }
    }
  }

 private:
  static constexpr std::size_t kBlocksPerRun = 256;

  /// Both descend, so that the next is the last.
  struct Run {
    std::vector<Spool::Block> blocks;
    std::vector<Record> records;
  };

  void writeRun() {
    std::ranges::sort(held_, std::greater{});
    held_.erase(std::ranges::unique(held_).begin(), held_.end());
    Run& run = runs_.emplace_back();
    for (auto begin = held_.begin(), end = begin; begin != held_.end(); begin = end) {
      std::ranges::advance(end, 1 + most_in_memory_ / kBlocksPerRun, held_.end());
      run.blocks.push_back(spool_.store(std::vector(begin, end), buffer_));
    }
    held_.clear();
  }

  /// Returns false at the run's end.
  bool readOn(Run& run) {
    if (run.blocks.empty()) return false;
    spool_.load(run.blocks.back(), run.records, buffer_);
    run.blocks.pop_back();
    return true;
  }

  std::size_t most_in_memory_;
  Spool& spool_;
  std::string buffer_;
  std::vector<Record> held_;
  std::vector<Run> runs_;
};

}  // namespace prefilter
