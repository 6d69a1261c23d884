#include "engine/common_bins.h"

#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernels/shared/index_layout.h"

namespace prefilter {
namespace {

constexpr std::uint32_t kSampleRows = 512;
// Rarer bins save few additions, and each loosens the bound that spares rows the exact score.
constexpr std::uint32_t kCommonInOneRowOf = 8;

}  // namespace

CommonBins findCommonBins(
    std::uint32_t row_count,
    const std::function<std::span<const std::uint32_t>(std::uint32_t)>& bins_of) {
  const std::uint32_t samples = std::min(kSampleRows, row_count);
  std::unordered_map<std::uint32_t, std::uint32_t> rows_with_bin;
  for (std::uint64_t sample = 0; sample < samples; ++sample) {
    const auto row = static_cast<std::uint32_t>(sample * row_count / samples);
    for (const std::uint32_t bin : bins_of(row)) ++rows_with_bin[bin];
  }

  std::vector<std::pair<std::uint32_t, std::uint32_t>> rows_and_bin;
  for (const auto& [bin, rows] : rows_with_bin) {
    if (rows * kCommonInOneRowOf >= samples) rows_and_bin.emplace_back(rows, bin);
  }
  std::ranges::sort(rows_and_bin, std::greater{});

  CommonBins common;
  for (std::size_t i = 0; i < std::min(rows_and_bin.size(), common.bins.size()); ++i) {
    common.bins[i] = rows_and_bin[i].second;
  }
  return common;
}

CommonBins findCommonBins(const CheckedMatrix& matrix) {
  return findCommonBins(matrix.rowCount(), [&](std::uint32_t row) { return matrix.bins(row); });
}

PartialSumScorer makeScorer(const CommonBins& common, std::span<const Term> terms,
                            std::uint32_t cost_per_bin) {
  PartialSumScorer scorer{.subset_sums = {}, .cost_per_bin = cost_per_bin};
  for (unsigned i = 0; i < CommonBins::kCapacity; ++i) {
    const auto term = std::ranges::lower_bound(terms, common.bins[i], {}, &Term::bin);
    if (term == terms.end() || term->bin != common.bins[i]) continue;
    for (unsigned subset = 0; subset < CommonBins::kSubsets; ++subset) {
      if ((subset >> i & 1) != 0) scorer.subset_sums[subset] += term->weight;
    }
  }
  return scorer;
}

}  // namespace prefilter
