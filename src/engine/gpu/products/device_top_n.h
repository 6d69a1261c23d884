#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/gpu/buffers.h"
#include "engine/gpu/products/product_tiling.h"
#include "kernels/products/select_hits.h"

namespace prefilter::gpu {

/// Keeps a batch's best hits on the GPU while the steps of a product go by.
class DeviceTopN {
 public:
  static std::size_t bytesPerStep(const StepShape& shape) {
    return markCount(shape) * sizeof(std::uint32_t);
  }
  static std::size_t bytesPerQuery(std::size_t top_n) {
    return sizeof(TopState) + keyCapacity(static_cast<std::uint32_t>(top_n)) * sizeof(HitKey);
  }

  void allocate(const StepShape& shape) { marks_.reserve(markCount(shape)); }

  void startBatch(std::size_t query_count, std::size_t top_n, const Stream& stream);
  void offer(const TileSums& step, const Stream& stream);
  void finishBatch(std::span<HitList> hits, const Stream& stream);

 private:
  static std::size_t markCount(const StepShape& shape) {
    return std::size_t{shape.columns} * markWords(shape.rows);
  }

  DeviceBuffer<std::uint32_t> marks_;
  DeviceBuffer<TopState> states_;
  DeviceBuffer<HitKey> keys_;
  TopLists lists_{};
  std::vector<HitKey> best_keys_;
};

}  // namespace prefilter::gpu
