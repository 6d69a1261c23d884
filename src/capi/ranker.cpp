#include "capi/ranker.h"

#include <algorithm>
#include <utility>

#include "capi/best_rows.h"

namespace prefilter::capi {

bool Ranker::rank(std::span<const std::uint32_t> peaks, HitList hits, std::size_t depth,
                  std::span<int> list) {
  if (!score_.isRounded()) {
    // A long row's integer scale can round to 0. It then ties with the rows that match nothing.
    std::erase_if(hits, [](const Hit& hit) { return hit.score == 0; });
    std::ranges::transform(hits, list.begin(), [](Hit hit) { return static_cast<int>(hit.row); });
    fillWithLowestRows(list, hits.size());
    return true;
  }

  densities_.resize(kBinCount);
  score_.forEachCoveredBin(peaks, [&](std::uint32_t bin, std::uint32_t distance) {
    densities_[bin] = score_.density(distance);
  });
  BestRows best(list);
  for (const Hit& hit : hits) {
    const auto bins = rows_[hit.row];
    double sum = 0;
    for (const std::uint32_t bin : bins) sum += densities_[bin];
    best.offer(score_.unrounded(sum, bins.size()), hit.row);
  }
  score_.forEachCoveredBin(peaks, [&](std::uint32_t bin, std::uint32_t) { densities_[bin] = 0; });

  const bool is_proven =
      hits.size() < depth || best.leastScore() > score_.mostBehind(hits.back().score);
  std::move(best).finish();
  return is_proven;
}

}  // namespace prefilter::capi
