#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "prefilter/search.h"

namespace prefilter {

/// Counting, with no early exit, lets the compiler vectorise this pass over a whole matrix.
template <typename Values, typename BinOf = std::identity>
bool strictlyAscend(const Values& values, BinOf bin_of = {}) {
  unsigned descents = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    descents += bin_of(values[i]) <= bin_of(values[i - 1]) ? 1 : 0;
  }
  return descents == 0;
}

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
