#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>

#include "engine/gpu/buffers.h"
#include "kernels/sort/bitonic_sort.h"
#include "sorts/sort_fixture.h"

namespace prefilter::test {
namespace {

using gpu::SortOrder;
using Keys = std::vector<std::uint64_t>;
using Values = std::vector<std::uint32_t>;

constexpr std::uint64_t kLargestKey = std::numeric_limits<std::uint64_t>::max();

/// The parameter is the order, and whether the keys have values.
class BitonicSort : public SortFixture<std::tuple<SortOrder, bool>> {
 protected:
  Keys randomKeys(std::size_t count, std::uint64_t distinct = kLargestKey) {
    Keys keys(count);
    for (std::uint64_t& key : keys) key = random_() % distinct;
    return keys;
  }

  static void expectStandardOrder(const Keys& input, std::uint32_t arrays = 1) {
    const auto [order, with_values] = GetParam();
    const auto length = static_cast<std::uint32_t>(input.size() / arrays);
    SCOPED_TRACE(length);
    Keys expected = input;
    for (std::size_t array = 0; array < arrays; ++array) {
      const auto keys = std::span(expected).subspan(array * length, length);
      std::ranges::sort(keys);
      if (order == SortOrder::kDescending) std::ranges::reverse(keys);
    }

    Keys keys = input;
    Values places(with_values ? input.size() : 0);
    std::iota(places.begin(), places.end(), 0);
    Values values = places;
    sortOnGpu(keys, values, length, arrays, order);
    ASSERT_EQ(keys, expected);
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(input.at(values[i]), keys[i]);
    std::ranges::sort(values);
    ASSERT_EQ(values, places);
  }

 private:
  static void sortOnGpu(Keys& keys, Values& values, std::uint32_t length, std::uint32_t arrays,
                        SortOrder order) {
    const gpu::Stream stream;
    gpu::DeviceBuffer<std::uint64_t> device_keys;
    gpu::DeviceBuffer<std::uint32_t> device_values;
    device_keys.assign(keys, stream);
    device_values.assign(values, stream);
    gpu::bitonicSort({device_keys.data(), device_values.data(), length, arrays}, order,
                     stream.get());
    device_keys.copyTo(keys, stream);
    device_values.copyTo(values, stream);
  }
};

TEST_P(BitonicSort, AgreesAroundPowersOfTwo) {
  for (const std::uint32_t length : awkwardLengths()) expectStandardOrder(randomKeys(length));
}

TEST_P(BitonicSort, AgreesOnDuplicatesAndOnKeysThatLookLikePadding) {
  Keys keys = randomKeys(5000, 3);
  expectStandardOrder(keys);
  for (std::uint64_t& key : keys) key -= 1;
  expectStandardOrder(keys);
}

TEST_P(BitonicSort, KeepsArraysApart) {
  for (const std::size_t length : {1, 100, 2048, 5000}) {
    expectStandardOrder(randomKeys(7 * length), 7);
  }
}

TEST_P(BitonicSort, AgreesOnMillions) {
  expectStandardOrder(randomKeys((1U << 21) + 1));
  expectStandardOrder(randomKeys(3'000'017, 100'000));
}

INSTANTIATE_TEST_SUITE_P(AllForms, BitonicSort,
                         testing::Combine(testing::Values(SortOrder::kAscending,
                                                          SortOrder::kDescending),
                                          testing::Bool()));

}  // namespace
}  // namespace prefilter::test
