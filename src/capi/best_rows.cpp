#include "capi/best_rows.h"

#include <algorithm>

namespace prefilter::capi {

void fillWithLowestRows(std::span<int> list, std::size_t found) {
  if (found == list.size()) return;
  std::vector<int> taken(found);
  std::ranges::partial_sort_copy(list.first(found), taken);
  for (int row = 0; found < list.size(); ++row) {
    if (!std::ranges::binary_search(taken, row)) list[found++] = row;
  }
}

void BestRows::keep(ScoredRow next) {
  if (heap_.size() == list_.size()) {
    std::ranges::pop_heap(heap_, kIsBetter);
    heap_.pop_back();
  }
  heap_.push_back(next);
  std::ranges::push_heap(heap_, kIsBetter);
}

void BestRows::finish() && {
  std::ranges::sort_heap(heap_, kIsBetter);
  std::ranges::transform(heap_, list_.begin(),
                         [](ScoredRow kept) { return static_cast<int>(kept.row); });
  fillWithLowestRows(list_, heap_.size());
}

}  // namespace prefilter::capi
