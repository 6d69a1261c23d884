#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/gpu/buffers.h"
#include "engine/gpu/products/product.h"
#include "engine/matrix.h"
#include "kernels/operands.h"

namespace prefilter::gpu {

/// The memory behind a CsrTile and its plan.
class TileStorage {
 public:
  TileStorage(const CheckedMatrix& matrix, const Product& product)
      : matrix_(matrix), product_(product) {}

  [[nodiscard]] std::size_t bytesFor(std::uint32_t rows, std::uint32_t entries) const;
  /// Makes room in advance, for storage that takes one tile after another.
  void reserve(std::uint32_t rows, std::uint32_t entries);
  const CsrTile& upload(RowRange rows, const Stream& stream);

  [[nodiscard]] const CsrTile& view() const { return view_; }

 private:
  [[nodiscard]] std::size_t scaleCount(std::uint32_t rows) const {
    return matrix_.csr().row_scales.empty() ? 0 : rows;
  }

  const CheckedMatrix& matrix_;
  const Product& product_;
  DeviceBuffer<std::uint32_t> offsets_;
  DeviceBuffer<std::uint32_t> bins_;
  DeviceBuffer<std::uint32_t> scales_;
  DeviceBuffer<std::uint32_t> plan_;
  CsrTile view_;
};

}  // namespace prefilter::gpu
