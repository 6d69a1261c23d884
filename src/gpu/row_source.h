#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "core/checked_matrix.h"
#include "core/common_bins.h"
#include "core/packed_peptides.h"
#include "gpu/device_segment.h"
#include "gpu/stream.h"
#include "kernels/transpose.h"

namespace prefilter::gpu {

/// Where the GPU gets its rows from, a run at a time.
class RowSource {
 public:
  virtual ~RowSource() = default;

  [[nodiscard]] virtual const MatrixShape& shape() const = 0;
  [[nodiscard]] virtual CommonBins commonBins() const = 0;
  /// One for each of the rows, or none.
  [[nodiscard]] virtual std::span<const std::uint32_t> scales(RowRange rows) const = 0;
  /// At least the bins of the rows.
  [[nodiscard]] virtual std::size_t ionCount(RowRange rows) const = 0;
  /// The GPU memory that load() needs. Beside the scales, upload() needs no more.
  [[nodiscard]] virtual std::size_t scratchBytes(std::size_t rows, std::size_t ions) const = 0;

  /// Puts the rows into GPU memory as CSR, where they stay until the next call.
  virtual DeviceRows load(RowRange rows, const Stream& stream) = 0;

  /// A copy to search without an index. It is complete when this returns.
  [[nodiscard]] virtual std::unique_ptr<DeviceSegment> upload(RowRange rows,
                                                              const Stream& stream) = 0;
};

/// Copies the rows. `matrix` must outlive the source.
std::unique_ptr<RowSource> rowsOf(const CheckedMatrix& matrix, unsigned threads);

/// Copies the peptides and computes their rows on the GPU. `peptides` must outlive the source.
std::unique_ptr<RowSource> rowsOf(const PackedPeptides& peptides);

}  // namespace prefilter::gpu
