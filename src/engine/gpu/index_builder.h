#pragma once

#include <cstdint>
#include <memory>

#include "engine/gpu/buffers.h"
#include "engine/gpu/prefix_sum.h"
#include "engine/gpu/row_source.h"
#include "kernels/shared/index_layout.h"

namespace prefilter::gpu {

/// Transposes one segment at a time, so that the CSR form is never on the GPU as a whole.
class IndexBuilder {
 public:
  /// `source` must outlive the builder.
  IndexBuilder(RowSource& source, const CommonBins& common, std::uint32_t tile_rows)
      : source_(source), common_(common), tile_rows_(tile_rows) {}

  /// The index is complete when this returns.
  std::unique_ptr<DeviceSegment> build(RowRange rows);

 private:
  struct Index;

  std::uint32_t buildDirectory(const DeviceRows& csr, Index& segment);
  std::uint32_t sizeLists(const DeviceRows& csr, Index& segment, std::uint32_t lists);

  RowSource& source_;
  CommonBins common_;
  std::uint32_t tile_rows_;
  Stream stream_;
  PrefixSum prefix_sum_;
  DeviceBuffer<std::uint32_t> counts_;
};

}  // namespace prefilter::gpu
