#pragma once

#include <cstdint>
#include <span>

#include "prefilter/search.h"

namespace prefilter {

/// A matrix's size, and the extremes that bound every score. The extremes may be overstated.
class MatrixShape {
 public:
  MatrixShape() = default;
  /// For rows without scales.
  MatrixShape(std::uint32_t rows, std::uint32_t bins, std::uint32_t longest_row)
      : row_count_(rows),
        bin_count_(bins),
        longest_row_(longest_row),
        largest_scale_(1),
        longest_scaled_row_(longest_row) {}

  [[nodiscard]] std::uint32_t rowCount() const { return row_count_; }
  [[nodiscard]] std::uint32_t binCount() const { return bin_count_; }
  [[nodiscard]] std::uint32_t longestRow() const { return longest_row_; }
  [[nodiscard]] std::uint32_t largestScale() const { return largest_scale_; }
  /// The largest product of a row's length and its scale.
  [[nodiscard]] std::uint64_t longestScaledRow() const { return longest_scaled_row_; }

 protected:
  std::uint32_t row_count_ = 0;
  std::uint32_t bin_count_ = 0;
  std::uint32_t longest_row_ = 0;
  std::uint32_t largest_scale_ = 0;
  std::uint64_t longest_scaled_row_ = 0;
};

/// A FragmentMatrix that is known to keep its rules.
class CheckedMatrix : public MatrixShape {
 public:
  /// Throws std::invalid_argument, naming the first broken rule.
  CheckedMatrix(const FragmentMatrix& matrix, unsigned threads);

  [[nodiscard]] const FragmentMatrix& csr() const { return csr_; }

  /// The bins of consecutive rows, back to back.
  [[nodiscard]] std::span<const std::uint32_t> bins(RowRange rows) const {
    const std::uint64_t first = csr_.row_offsets[rows.begin];
    return csr_.bins.subspan(first, csr_.row_offsets[rows.end] - first);
  }
  [[nodiscard]] std::span<const std::uint32_t> bins(std::uint32_t row) const {
    return bins(RowRange{row, row + 1});
  }
  [[nodiscard]] std::uint32_t scale(std::uint32_t row) const {
    return csr_.row_scales.empty() ? 1 : csr_.row_scales[row];
  }

 private:
  void checkSize();
  void checkOffsetsAndFindExtremes();
  void checkBins(std::uint32_t row) const;

  FragmentMatrix csr_;
};

}  // namespace prefilter
