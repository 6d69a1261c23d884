#include <limits>

#include "engine/engine_table.h"
#include "engine/gpu/buffers.h"
#include "engine/gpu/device.h"
#include "kernels/sort/string_sort.h"

namespace prefilter::gpu {
namespace {

// Either method needs the keys twice. A string also has an offset and a place in the order, and a
// byte each is ample for the bookkeeping of the merges.
constexpr std::size_t kBytesPerString = 2 * sizeof(StringKey) + 2 * sizeof(std::uint32_t) + 1;

class GpuStringSorter final : public StringSorter {
 public:
  GpuStringSorter(StringSortMethod method, const EngineSettings& settings)
      : method_(method), device_(settings.gpu_device), budget_(memoryBudget(settings)) {}

  [[nodiscard]] bool fits(std::size_t count, std::size_t bytes) const override {
    return count <= kMostSortedStrings && bytes <= std::numeric_limits<std::uint32_t>::max() &&
           bytes + (count + 1) * kBytesPerString <= budget_;
  }

  [[nodiscard]] BigVector<std::uint32_t> order(const PackedStrings& strings) override {
    if (strings.offsets.size() <= 1) return {};
    const auto count = static_cast<std::uint32_t>(strings.offsets.size() - 1);
    selectDevice(device_);
    const Stream stream;
    DeviceBuffer<std::uint8_t> bytes;
    DeviceBuffer<std::uint32_t> offsets;
    bytes.assign(strings.bytes, stream);
    offsets.assign(strings.offsets, stream);
    const DeviceStrings device_strings{bytes.data(), offsets.data(), count};

    DeviceBuffer<StringKey> keys;
    DeviceBuffer<std::uint32_t> device_order;
    keys.reserve(method_ == StringSortMethod::kMergeSort ? std::size_t{2} * count : count);
    device_order.reserve(count);
    makeStringKeys(device_strings, keys.data(), stream.get());
    const StringKey* sorted = keys.data();
    if (method_ == StringSortMethod::kMergeSort) {
      sorted = mergeSortStrings(device_strings, keys.data(), keys.data() + count,
                                /*scratch=*/device_order.data(), stream.get());
    } else {
      thrustSortStrings(device_strings, keys.data(), stream.get());
    }
    readStringOrder(sorted, count, device_order.data(), stream.get());

    BigVector<std::uint32_t> numbers(count);
    device_order.copyTo(numbers, stream);
    return numbers;
  }

 private:
  StringSortMethod method_;
  int device_;
  std::size_t budget_;
};

}  // namespace
}  // namespace prefilter::gpu

std::unique_ptr<prefilter::StringSorter> prefilter::makeGpuStringSorter(
    StringSortMethod method, const EngineSettings& settings) {
  gpu::probe(settings);
  return std::make_unique<gpu::GpuStringSorter>(method, settings);
}
