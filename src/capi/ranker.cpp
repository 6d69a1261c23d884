#include "capi/ranker.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace prefilter::capi {
namespace {

/// Lists the rows of `best`, and then the lowest of all others, which score 0.
void fillList(std::span<int> list, const auto& best) {
  std::ranges::transform(best, list.begin(), [](auto kept) { return static_cast<int>(kept.row); });
  std::size_t found = best.size();
  if (found == list.size()) return;
  std::vector<int> taken(found);
  std::ranges::partial_sort_copy(list.first(found), taken);
  for (int row = 0; found < list.size(); ++row) {
    if (!std::ranges::binary_search(taken, row)) list[found++] = row;
  }
}

/// Collects one spectrum's list of rows by their unrounded scores.
class BestRows {
 public:
  explicit BestRows(std::span<int> list) : list_(list) {}

  void offer(double score, std::uint32_t row) {
    const ScoredRow next{score, row};
    if (heap_.size() == list_.size()) {
      if (!kIsBetter(next, heap_.front())) return;
      std::ranges::pop_heap(heap_, kIsBetter);
      heap_.pop_back();
    }
    heap_.push_back(next);
    std::ranges::push_heap(heap_, kIsBetter);
  }

  /// Of the rows kept so far, of which there must be one.
  [[nodiscard]] double leastScore() const { return heap_.front().score; }

  /// Fills all of the list.
  void finish() && {
    std::ranges::sort_heap(heap_, kIsBetter);
    fillList(list_, heap_);
  }

 private:
  struct ScoredRow {
    double score;
    std::uint32_t row;
  };

  static constexpr auto kIsBetter = [](ScoredRow a, ScoredRow b) {
    return a.score != b.score ? a.score > b.score : a.row < b.row;
  };

  std::span<int> list_;
  /// The worst on top.
  std::vector<ScoredRow> heap_;
};

// With more, the matches cost far more than the pass that they share, and only take memory.
constexpr std::size_t kEnoughCoveredBins = kBinCount;

/// Some spectra, indexed by the bins that they cover.
class SpectrumGroup {
 public:
  /// Takes at least one request, and as many as are worth it, off the front of `requests`.
  SpectrumGroup(const OriginalScore& score, std::span<const ListRequest>& requests)
      : score_(score), first_covers_(kBinCount + 1) {
    for (; !requests.empty() && covers_.size() < kEnoughCoveredBins;
         requests = requests.subspan(1)) {
      add(requests.front());
    }
    std::ranges::sort(covers_, {}, &Cover::bin);
    std::partial_sum(first_covers_.begin(), first_covers_.end(), first_covers_.begin());
    sums_.resize(best_.size());
  }

  void offer(std::span<const std::uint32_t> bins, std::uint32_t row) {
    for (const std::uint32_t bin : bins) {
      for (std::uint32_t i = first_covers_[bin]; i < first_covers_[bin + 1]; ++i) {
        const Cover& cover = covers_[i];
        if (sums_[cover.spectrum] == 0) matched_.push_back(cover.spectrum);
        sums_[cover.spectrum] += cover.density;
      }
    }
    for (const std::uint32_t spectrum : matched_) {
      best_[spectrum].offer(score_.unrounded(std::exchange(sums_[spectrum], 0), bins.size()), row);
    }
    matched_.clear();
  }

  void finish() && {
    for (BestRows& best : best_) std::move(best).finish();
  }

 private:
  struct Cover {
    std::uint32_t bin;
    std::uint32_t spectrum;
    float density;
  };

  void add(const ListRequest& request) {
    const auto spectrum = static_cast<std::uint32_t>(best_.size());
    score_.forEachCoveredBin(request.peaks, [&](std::uint32_t bin, std::uint32_t distance) {
      covers_.push_back({bin, spectrum, score_.density(distance)});
      ++first_covers_[bin + 1];
    });
    best_.emplace_back(request.list);
  }

  const OriginalScore& score_;
  std::vector<Cover> covers_;
  std::vector<std::uint32_t> first_covers_;
  std::vector<BestRows> best_;
  /// For each spectrum; all zero between rows.
  std::vector<double> sums_;
  std::vector<std::uint32_t> matched_;
};

}  // namespace

bool Ranker::rank(const ListRequest& request, HitList hits, std::size_t depth) {
  const auto [peaks, list] = request;
  if (!score_.isRounded()) {
    // A long row's integer scale can round to 0. It then ties with the rows that match nothing.
    std::erase_if(hits, [](const Hit& hit) { return hit.score == 0; });
    fillList(list, hits);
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

void scanAllRows(const BinLists& rows, const OriginalScore& score,
                 std::span<const ListRequest> requests) {
  while (!requests.empty()) {
    SpectrumGroup group(score, requests);
    for (std::uint32_t row = 0; row < rows.size(); ++row) group.offer(rows[row], row);
    std::move(group).finish();
  }
}

}  // namespace prefilter::capi
