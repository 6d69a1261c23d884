#include "engine/gpu/uploader.h"

#include <algorithm>
#include <cstring>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "engine/gpu/device.h"

namespace prefilter::gpu {
namespace {

// On an H100, neither more threads nor other chunks were faster.
constexpr unsigned kMostThreads = 4;
constexpr std::size_t kChunkBytes = std::size_t{1} << 20;
// Pinning and starting threads take longer than they save on less.
constexpr std::size_t kLeastBytes = std::size_t{16} << 20;

}  // namespace

bool Uploader::pays(std::size_t bytes) const { return threads_ > 1 && bytes >= kLeastBytes; }

void Uploader::send(std::span<const std::byte> bytes, std::byte* target, const Stream& stream) {
  const unsigned threads = std::min(threads_, kMostThreads);
  chunks_.reserve(threads * kChunkBytes);
  sent_.resize(threads);
  const int device = currentDevice();

  const auto sendChunk = [&](std::size_t index, unsigned thread) {
    selectDevice(device);
    const std::size_t begin = index * kChunkBytes;
    const std::size_t size = std::min(kChunkBytes, bytes.size() - begin);
    std::byte* const chunk = chunks_.data() + thread * kChunkBytes;
    sent_[thread].wait();
    std::memcpy(chunk, bytes.data() + begin, size);
    copyToDevice<std::byte>({chunk, size}, target + begin, stream);
    sent_[thread].record(stream.get());
  };
  parallelFor(divideRoundingUp(bytes.size(), kChunkBytes), threads, sendChunk);
}

}  // namespace prefilter::gpu
