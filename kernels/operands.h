// What the kernels of a plain sparse product see. Every pointer is to GPU memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/host_device.h"
#include "kernels/shared/row_score.h"

namespace prefilter::gpu {

/// Consecutive rows of the matrix, with at least one entry. Its arrays count from its first row.
struct CsrTile {
  RowRange rows;
  std::uint32_t entry_count = 0;
  const std::uint32_t* offsets = nullptr;
  const std::uint32_t* bins = nullptr;
  /// Null if every scale is 1.
  const std::uint32_t* scales = nullptr;
  /// Whatever the product has worked out for this tile in advance.
  const std::uint32_t* plan = nullptr;

  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t rowCount() const {
    return rows.end - rows.begin;
  }
};

/// int8 cannot hold every weight, nor float32 every sum. A product in such types stays exact by
/// multiplying with each digit of the weights in turn; the sums are joined again as integers.
struct Digits {
  static constexpr std::uint32_t kMost = 3;

  std::uint32_t count = 1;
  std::uint32_t bits = 16;

  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t of(std::uint32_t weight,
                                                       std::uint32_t digit) const {
    return weight >> (digit * bits) & ((1U << bits) - 1);
  }
};

/// Some queries of a QueryBatch as the columns of a matrix. Each has a column for every digit.
struct ColumnBlock {
  const QueryEntry* entries = nullptr;
  const Term* terms = nullptr;
  const RowRange* ranges = nullptr;
  /// The numbers, within the batch, of the queries in this block.
  const std::uint32_t* queries = nullptr;
  std::uint32_t query_count = 0;
  Digits digits;

  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t columnCount() const {
    return query_count * digits.count;
  }
};

enum class Layout { kRowMajor, kColumnMajor };

template <typename T>
struct DenseMatrix {
  T* values = nullptr;
  Layout layout = Layout::kColumnMajor;
  /// From one row to the next if row-major, and from one column to the next otherwise.
  std::size_t stride = 0;

  [[nodiscard]] PREFILTER_HOST_DEVICE T* at(std::size_t row, std::size_t column) const {
    return values + (layout == Layout::kRowMajor ? row * stride + column : column * stride + row);
  }
};

/// A tile times a block. A product in float32 stores the bits of its floats.
using SumMatrix = DenseMatrix<std::uint32_t>;

}  // namespace prefilter::gpu
