#include "capi/ranker.h"

#include <algorithm>

namespace prefilter::capi {
namespace {

/// `ranked` holds anything with a row, best first.
void writeList(auto ranked, std::span<int> list) {
  const auto rowOf = [](const auto& entry) { return static_cast<int>(entry.row); };
  auto next = std::ranges::transform(ranked, list.begin(), rowOf).out;
  if (next == list.end()) return;

  std::ranges::sort(ranked, {}, rowOf);
  for (int row = 0; next != list.end(); ++row) {
    if (!std::ranges::binary_search(ranked, row, {}, rowOf)) *next++ = row;
  }
}

}  // namespace

template <typename RowAt>
std::vector<Ranker::ScoredRow> Ranker::best(std::span<const std::uint32_t> peaks, std::size_t count,
                                            RowAt row_at, std::size_t top_n) {
  densities_.resize(kBinCount);
  score_.forEachCoveredBin(peaks, [&](std::uint32_t bin, std::uint32_t distance) {
    densities_[bin] = score_.density(distance);
  });

  const auto isBetter = [](ScoredRow a, ScoredRow b) {
    return a.score != b.score ? a.score > b.score : a.row < b.row;
  };
  std::vector<ScoredRow> heap;  // The worst on top.
  for (std::size_t i = 0; i < count; ++i) {
    ScoredRow next{.score = 0, .row = row_at(i)};
    const auto bins = rows_[next.row];
    for (const std::uint32_t bin : bins) next.score += densities_[bin];
    if (score_.normalizes() && !bins.empty()) next.score /= static_cast<double>(bins.size());
    if (heap.size() == top_n) {
      if (!isBetter(next, heap.front())) continue;
      std::ranges::pop_heap(heap, isBetter);
      heap.pop_back();
    }
    heap.push_back(next);
    std::ranges::push_heap(heap, isBetter);
  }
  std::ranges::sort_heap(heap, isBetter);

  score_.forEachCoveredBin(peaks, [&](std::uint32_t bin, std::uint32_t) { densities_[bin] = 0; });
  return heap;
}

bool Ranker::rank(std::span<const std::uint32_t> peaks, HitList hits, std::size_t depth,
                  std::span<int> list) {
  if (!score_.isRounded()) {
    // A long row's integer scale can round to 0. It then ties with the rows that match nothing.
    std::erase_if(hits, [](const Hit& hit) { return hit.score == 0; });
    writeList(std::span(hits), list);
    return true;
  }
  std::vector<ScoredRow> ranked = best(
      peaks, hits.size(), [&](std::size_t i) { return hits[i].row; }, list.size());
  const bool is_proven =
      hits.size() < depth || ranked.back().score > score_.mostBehind(hits.back().score);
  writeList(std::span(ranked), list);
  return is_proven;
}

void Ranker::rankAllRows(std::span<const std::uint32_t> peaks, std::span<int> list) {
  std::vector<ScoredRow> ranked = best(
      peaks, rows_.size(), [](std::size_t row) { return static_cast<std::uint32_t>(row); },
      list.size());
  writeList(std::span(ranked), list);
}

}  // namespace prefilter::capi
