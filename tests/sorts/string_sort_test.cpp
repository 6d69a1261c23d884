#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>

#include "engine/engine_table.h"
#include "sorts/sort_fixture.h"

namespace prefilter::test {
namespace {

using namespace std::string_view_literals;
using Strings = std::vector<std::string>;

constexpr std::string_view kResidues = "ACDEFGHKLMNPQRSTVWY";

class StringSort : public SortFixture<StringSortMethod> {
 protected:
  Strings randomStrings(std::size_t count, std::string_view letters, std::size_t longest,
                        const std::string& prefix = "") {
    Strings strings(count, prefix);
    for (std::string& string : strings) {
      for (auto length = random_() % (longest + 1); length > 0; --length) {
        string += letters[random_() % letters.size()];
      }
    }
    return strings;
  }

  static void expectStandardOrder(const Strings& strings) {
    SCOPED_TRACE(strings.size());
    BigVector<std::uint32_t> expected(strings.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::sort(expected, {},
                      [&](auto i) { return std::pair(std::string_view(strings[i]), i); });

    std::vector<std::uint8_t> bytes;
    std::vector<std::uint32_t> offsets{0};
    for (const std::string& string : strings) {
      bytes.insert(bytes.end(), string.begin(), string.end());
      offsets.push_back(static_cast<std::uint32_t>(bytes.size()));
    }
    ASSERT_EQ(makeGpuStringSorter(GetParam(), {})->order({bytes, offsets}), expected);
  }
};

TEST_P(StringSort, AgreesAroundPowersOfTwo) {
  for (const std::uint32_t count : awkwardLengths()) {
    expectStandardOrder(randomStrings(count, kResidues, 30));
  }
}

TEST_P(StringSort, AgreesOnCommonPrefixesOfAnyLength) {
  for (const std::size_t length : {7, 8, 11, 12, 13, 300}) {
    expectStandardOrder(randomStrings(3000, "AB", 9, std::string(length, 'P')));
  }
}

TEST_P(StringSort, KeepsDuplicatesInTheirOrder) {
  expectStandardOrder(Strings(5000, "PEPTIDEPEPTIDEK"));
  expectStandardOrder(Strings(5000, ""));
}

TEST_P(StringSort, TellsZeroBytesFromTheEndAndTakesBytesAsUnsigned) {
  expectStandardOrder(randomStrings(5000, "\0\0\0\0\0\0\x7F\xFF"sv, 16));
}

TEST_P(StringSort, AgreesOnMillions) {
  expectStandardOrder(randomStrings((1U << 21) + 1, "ACDK", 14, "MAS"));
}

TEST_P(StringSort, SaysWhatFitsItsBudget) {
  const auto sorter = makeGpuStringSorter(GetParam(), {.gpu_memory_bytes = 1'000'000});
  EXPECT_TRUE(sorter->fits(10'000, 200'000));
  EXPECT_FALSE(sorter->fits(30'000, 0));
  EXPECT_FALSE(sorter->fits(1, 1'000'000));
}

INSTANTIATE_TEST_SUITE_P(BothMethods, StringSort,
                         testing::Values(StringSortMethod::kMergeSort, StringSortMethod::kThrust));

}  // namespace
}  // namespace prefilter::test
