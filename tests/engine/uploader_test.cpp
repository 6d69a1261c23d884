#include <gtest/gtest.h>

#include <cstdint>
#include <numeric>
#include <vector>

#include "engine/gpu/uploader.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

TEST(Uploader, SendsArraysOfAnySizeOneAfterAnother) {
  if (!requireEngine(kGpuEngine)) return;
  constexpr std::size_t kLarge = std::size_t{1} << 22;
  for (const unsigned threads : {1, 2, 16}) {
    const gpu::Stream stream;
    gpu::Uploader uploader(threads);
    std::vector<std::vector<std::uint32_t>> sent;
    std::vector<gpu::DeviceBuffer<std::uint32_t>> buffers;
    for (const std::size_t size : {kLarge + 1, std::size_t{0}, kLarge - 1, 3 * kLarge, kLarge}) {
      auto& values = sent.emplace_back(size);
      std::iota(values.begin(), values.end(), static_cast<std::uint32_t>(size));
      buffers.emplace_back().reserve(size);
    }
    // Nothing waits in between, so an upload meets the chunks of the last one still in flight.
    for (std::size_t i = 0; i < sent.size(); ++i) {
      uploader.assign<std::uint32_t>(buffers[i], sent[i], stream);
    }
    for (std::size_t i = 0; i < sent.size(); ++i) {
      std::vector<std::uint32_t> received(sent[i].size());
      buffers[i].copyTo(received, stream);
      // EXPECT_EQ would print megabytes.
      EXPECT_TRUE(received == sent[i]) << "array " << i << ", " << threads << " threads";
    }
  }
}

}  // namespace
}  // namespace prefilter::test
