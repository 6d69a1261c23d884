#include "bench/peptide_sorts.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "peptides/occurrences.h"
#include "search/select/partition_builder.h"
#include "search/stage_clock.h"

namespace prefilter {
namespace {

/// Adds up the time in another sorter: on a GPU, that of allocations, transfers and kernels.
class TimedSorter final : public StringSorter {
 public:
  explicit TimedSorter(StringSorter* sorter) : sorter_(sorter) {}

  [[nodiscard]] bool fits(std::size_t count, std::size_t bytes) const override {
    return sorter_->fits(count, bytes);
  }
  [[nodiscard]] BigVector<std::uint32_t> order(const PackedStrings& strings) override {
    const Stopwatch watch;
    BigVector<std::uint32_t> order = sorter_->order(strings);
    seconds_ += watch.seconds();
    return order;
  }
  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  StringSorter* sorter_;
  double seconds_ = 0;
};

std::string medianMilliseconds(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  return withDecimals(1000 * seconds[seconds.size() / 2], 1) + " ms";
}

}  // namespace

void timePeptideSorts(const SearchSpace& space, unsigned threads, const ChosenEngine& engine,
                      int repeats, Console& console) {
  OccurrenceList list = listOccurrences(space, countPeptides(space, threads), {}, threads);
  const BigVector<Occurrence> unsorted = list.occurrences;
  console.note(concat("forms: ", unsorted.size()));

  for (const std::string_view name : kPeptideSorts.names) {
    const PeptideSort sort = kPeptideSorts.valueOf(name);
    const auto sorter = makePeptideSorter(sort, engine);
    if (!sorter && sort != PeptideSort::kCpu) continue;
    std::vector<double> whole;
    std::vector<double> on_gpu;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      list.occurrences = unsorted;
      TimedSorter timed(sorter.get());
      const Stopwatch watch;
      sortOccurrences(list, threads, sorter ? &timed : nullptr);
      whole.push_back(watch.seconds());
      on_gpu.push_back(timed.seconds());
    }
    console.note(concat(name, ": ", medianMilliseconds(std::move(whole)), ", of which on the GPU ",
                        medianMilliseconds(std::move(on_gpu))));
  }
}

}  // namespace prefilter
