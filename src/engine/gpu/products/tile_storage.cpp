#include "engine/gpu/products/tile_storage.h"

#include <algorithm>
#include <vector>

namespace prefilter::gpu {

std::size_t TileStorage::bytesFor(std::uint32_t rows, std::uint32_t entries) const {
  return (rows + 1 + entries + scaleCount(rows) + product_.planWords(entries)) *
         sizeof(std::uint32_t);
}

void TileStorage::reserve(std::uint32_t rows, std::uint32_t entries) {
  offsets_.reserve(rows + 1);
  bins_.reserve(entries);
  scales_.reserve(scaleCount(rows));
  plan_.reserve(product_.planWords(entries));
}

const CsrTile& TileStorage::upload(RowRange rows, const Stream& stream) {
  const FragmentMatrix& csr = matrix_.csr();
  const std::uint32_t row_count = rows.end - rows.begin;
  const auto wide_offsets = csr.row_offsets.subspan(rows.begin, row_count + 1);
  std::vector<std::uint32_t> offsets(wide_offsets.size());
  std::ranges::transform(wide_offsets, offsets.begin(), [&](std::uint64_t offset) {
    return static_cast<std::uint32_t>(offset - wide_offsets.front());
  });

  offsets_.assign(offsets, stream);
  bins_.assign(matrix_.bins(rows), stream);
  if (!csr.row_scales.empty())
    scales_.assign(csr.row_scales.subspan(rows.begin, row_count), stream);
  plan_.assignZeros(product_.planWords(offsets.back()), stream);
  view_ = {.rows = rows,
           .entry_count = offsets.back(),
           .offsets = offsets_.data(),
           .bins = bins_.data(),
           .scales = scales_.data(),
           .plan = plan_.data()};
  product_.makePlan(view_, plan_.data(), stream);
  return view_;
}

}  // namespace prefilter::gpu
