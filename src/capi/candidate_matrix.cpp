#include "capi/candidate_matrix.h"

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <string>

#include "base/parallel.h"

namespace prefilter::capi {
namespace {

constexpr std::size_t kRowsPerTask = 1 << 14;
constexpr std::uint32_t kMostCopies = kMaxBins / kBinCount;

/// Makes the row strictly ascend, and returns how many copies of the range that takes.
std::uint32_t sortAndSpread(std::span<std::uint32_t> bins, std::size_t row) {
  std::ranges::sort(bins);
  std::uint32_t copies = 1;
  for (std::size_t i = 1; i < bins.size(); ++i) {
    if (bins[i] != bins[i - 1] % kBinCount) continue;
    bins[i] = bins[i - 1] + kBinCount;
    copies = std::max(copies, bins[i] / kBinCount + 1);
    if (copies > kMostCopies) {
      throw std::invalid_argument("row " + std::to_string(row) + " has one bin more than " +
                                  std::to_string(kMostCopies) + " times");
    }
  }
  if (copies > 1) std::ranges::sort(bins);
  return copies;
}

}  // namespace

CandidateMatrix::CandidateMatrix(const BinLists& rows, const OriginalScore& score, unsigned threads)
    : rows_(rows) {
  if (!rows.allStrictlyAscend()) copyAndSort(threads);
  if (!score.normalizes()) return;
  scales_.resize(rows.size());
  parallelForBlocks(rows.size(), kRowsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) scales_[row] = score.scale(rows[row].size());
  });
}

void CandidateMatrix::copyAndSort(unsigned threads) {
  sorted_bins_.resize(rows_.bins().size());
  std::mutex copies_mutex;
  parallelForBlocks(rows_.size(), kRowsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    std::uint32_t copies = 1;
    for (std::size_t row = begin; row < end; ++row) {
      const auto bins = std::span(sorted_bins_).subspan(rows_.offsets()[row], rows_[row].size());
      std::ranges::copy(rows_[row], bins.begin());
      copies = std::max(copies, sortAndSpread(bins, row));
    }
    const std::scoped_lock lock(copies_mutex);
    copies_ = std::max(copies_, copies);
  });
}

FragmentMatrix CandidateMatrix::view() const {
  return {.row_offsets = rows_.offsets(),
          .bins = rows_.allStrictlyAscend() ? rows_.bins() : sorted_bins_,
          .bin_count = copies_ * kBinCount,
          .row_scales = scales_};
}

void CandidateMatrix::repeatTerms(std::vector<Term>& terms) const {
  const std::size_t per_copy = terms.size();
  terms.resize(per_copy * copies_);
  for (std::size_t i = per_copy; i < terms.size(); ++i) {
    terms[i] = {terms[i - per_copy].bin + kBinCount, terms[i - per_copy].weight};
  }
}

}  // namespace prefilter::capi
