#include "capi/row_scan.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "capi/best_rows.h"

namespace prefilter::capi {
namespace {

// With more, the matches cost far more than the pass that they share, and only take memory.
constexpr std::size_t kEnoughCoveredBins = kBinCount;

/// Some spectra, indexed by the bins that they cover.
class SpectrumGroup {
 public:
  /// Takes at least one request, and as many as are worth it, off the front of `requests`.
  SpectrumGroup(const OriginalScore& score, std::span<const ScanRequest>& requests)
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

  void add(const ScanRequest& request) {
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

void scanAllRows(const BinLists& rows, const OriginalScore& score,
                 std::span<const ScanRequest> requests) {
  while (!requests.empty()) {
    SpectrumGroup group(score, requests);
    for (std::uint32_t row = 0; row < rows.size(); ++row) group.offer(rows[row], row);
    std::move(group).finish();
  }
}

}  // namespace prefilter::capi
