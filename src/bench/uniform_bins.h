// The input of CandidateVectorSearch's own benchmark: rows and spectra of uniformly random bins.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace prefilter {

class UniformBins {
 public:
  static constexpr std::uint32_t kBinCount = 500'000;
  static constexpr double kToleranceDaltons = 0.02;
  static constexpr int kTopHits = 100;

  /// Lists of equally many distinct, ascending bins, back to back.
  struct Lists {
    int count;
    int length;
    std::vector<std::uint32_t> bins{};

    /// Where each list starts, and where the last one ends.
    template <typename Offset>
    [[nodiscard]] std::vector<Offset> offsets() const {
      std::vector<Offset> offsets{0};
      for (int i = 0; i < count; ++i) offsets.push_back(offsets.back() + length);
      return offsets;
    }
  };

  Lists rows{.count = 1'000'000, .length = 100};
  Lists spectra{.count = 1001, .length = 500};

  UniformBins() {
    std::mt19937 random(1);
    fill(rows, random);
    fill(spectra, random);
  }

 private:
  static void fill(Lists& lists, std::mt19937& random) {
    const auto length = static_cast<std::size_t>(lists.length);
    lists.bins.reserve(length * lists.count);
    std::vector<std::uint32_t> list;
    for (int i = 0; i < lists.count; ++i) {
      for (list.clear(); list.size() < length;) {
        while (list.size() < length)
          list.push_back(static_cast<std::uint32_t>(random() % kBinCount));
        std::ranges::sort(list);
        list.erase(std::ranges::unique(list).begin(), list.end());
      }
      lists.bins.insert(lists.bins.end(), list.begin(), list.end());
    }
  }
};

}  // namespace prefilter
