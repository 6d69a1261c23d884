#include "engine/gpu/products/device_top_n.h"

#include <algorithm>

namespace prefilter::gpu {

void DeviceTopN::startBatch(std::size_t query_count, std::size_t top_n, const Stream& stream) {
  states_.assignZeros(query_count, stream);
  keys_.reserve(query_count * keyCapacity(static_cast<std::uint32_t>(top_n)));
  lists_ = {.states = states_.data(),
            .keys = keys_.data(),
            .query_count = static_cast<std::uint32_t>(query_count),
            .top_n = static_cast<std::uint32_t>(top_n)};
}

void DeviceTopN::offer(const TileSums& step, const Stream& stream) {
  selectHits(step, marks_.data(), lists_, stream.get());
}

void DeviceTopN::finishBatch(std::span<HitList> hits, const Stream& stream) {
  sortTopLists(lists_, stream.get());
  stream.finish();

  const std::size_t top_n = lists_.top_n;
  const std::size_t list_bytes = top_n * sizeof(HitKey);
  best_keys_.resize(hits.size() * top_n);
  check(cudaMemcpy2DAsync(best_keys_.data(), list_bytes, lists_.keys,
                          keyCapacity(lists_.top_n) * sizeof(HitKey), list_bytes, hits.size(),
                          cudaMemcpyDeviceToHost, stream.get()),
        "return data");
  stream.finish();

  for (std::size_t query = 0; query < hits.size(); ++query) {
    const auto keys = std::span(best_keys_).subspan(query * top_n, top_n);
    const std::span found(keys.begin(), std::ranges::find(keys, kNoHit));
    hits[query].resize(found.size());
    std::ranges::transform(found, hits[query].begin(), hitOf);
  }
}

}  // namespace prefilter::gpu
