#include "engine/matrix.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "base/parallel.h"

namespace prefilter {
namespace {

constexpr std::size_t kRowsPerTask = 1 << 16;

[[noreturn]] void refuse(const std::string& cause) {
  throw std::invalid_argument("fragment matrix: " + cause);
}

[[noreturn]] void refuseRow(std::uint32_t row, const std::string& cause) {
  refuse("row " + std::to_string(row) + " " + cause);
}

}  // namespace

CheckedMatrix::CheckedMatrix(const FragmentMatrix& matrix, unsigned threads) : csr_(matrix) {
  checkSize();
  checkOffsetsAndFindExtremes();
  parallelForBlocks(rowCount(), kRowsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) checkBins(static_cast<std::uint32_t>(row));
  });
}

void CheckedMatrix::checkSize() {
  const auto& offsets = csr_.row_offsets;
  if (offsets.empty() || offsets.front() != 0 || offsets.back() != csr_.bins.size()) {
    refuse("the row offsets must run from 0 to the number of bins in all rows");
  }
  if (offsets.size() - 1 > kMaxRows) refuse("more than " + std::to_string(kMaxRows) + " rows");
  if (csr_.bin_count > kMaxBins) refuse("more than " + std::to_string(kMaxBins) + " columns");
  row_count_ = static_cast<std::uint32_t>(offsets.size() - 1);
  bin_count_ = csr_.bin_count;
  if (!csr_.row_scales.empty() && csr_.row_scales.size() != rowCount()) {
    refuse("there must be one scale per row, or none");
  }
}

void CheckedMatrix::checkOffsetsAndFindExtremes() {
  for (std::uint32_t row = 0; row < rowCount(); ++row) {
    if (csr_.row_offsets[row + 1] < csr_.row_offsets[row]) refuseRow(row, "ends before it begins");
    const std::uint64_t length = csr_.row_offsets[row + 1] - csr_.row_offsets[row];
    if (length > kMaxRowLength) {
      refuseRow(row, "has more than " + std::to_string(kMaxRowLength) + " bins");
    }
    longest_row_ = std::max(longest_row_, static_cast<std::uint32_t>(length));
    largest_scale_ = std::max(largest_scale_, scale(row));
    longest_scaled_row_ = std::max(longest_scaled_row_, length * scale(row));
  }
}

void CheckedMatrix::checkBins(std::uint32_t row) const {
  const auto row_bins = bins(row);
  if (row_bins.empty()) return;
  if (!strictlyAscend(row_bins)) refuseRow(row, "has bins that do not strictly ascend");
  if (row_bins.back() >= csr_.bin_count) refuseRow(row, "has a bin beyond the bin count");
}

}  // namespace prefilter
