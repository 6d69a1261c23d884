#include "capi/bin_lists.h"

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <utility>

#include "base/parallel.h"
#include "engine/matrix.h"

namespace prefilter::capi {
namespace {

constexpr std::size_t kListsPerTask = 1 << 14;

void checkArray(const int* array, int count, const std::string& name) {
  if (count < 0) throw std::invalid_argument("the number of " + name + " is negative");
  if (array == nullptr && count > 0) {
    throw std::invalid_argument("the pointer to the " + name + " is null");
  }
}

}  // namespace

BinLists::BinLists(const RawLists& raw, std::string noun, unsigned threads)
    : noun_(std::move(noun)) {
  checkArray(raw.values, raw.value_count, noun_ + " values");
  checkArray(raw.offsets, raw.offset_count, noun_ + " offsets");
  readOffsets(raw);

  std::atomic<bool> ascend = true;
  parallelForBlocks(size(), kListsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    bool block_ascends = true;
    for (std::size_t list = begin; list < end; ++list) block_ascends &= checkBins(list);
    if (!block_ascends) ascend = false;
  });
  all_strictly_ascend_ = ascend;
}

void BinLists::readOffsets(const RawLists& raw) {
  if (raw.last_offset_is_end && raw.offset_count == 0) {
    throw std::invalid_argument("there must be one " + noun_ + " offset more than " + noun_ + "s");
  }
  const int first = raw.offset_count > 0 ? raw.offsets[0] : raw.value_count;
  offsets_.resize(static_cast<std::size_t>(raw.offset_count) + (raw.last_offset_is_end ? 0 : 1));
  int previous = 0;
  for (std::size_t i = 0; i < offsets_.size(); ++i) {
    const int offset = std::cmp_less(i, raw.offset_count) ? raw.offsets[i] : raw.value_count;
    if (offset < previous || offset > raw.value_count) {
      throw std::invalid_argument(
          noun_ + " offset " + std::to_string(i) + " is " + std::to_string(offset) +
          (offset < previous ? ", which goes backwards" : ", which is past the end of the values"));
    }
    offsets_[i] = offset - first;
    previous = offset;
  }
  // Read as unsigned, a negative bin is out of range like any other.
  bins_ = {reinterpret_cast<const std::uint32_t*>(raw.values) + first, offsets_.back()};
}

bool BinLists::checkBins(std::size_t list) const {
  const auto values = (*this)[list];
  if (values.empty()) return true;
  const bool ascends = strictlyAscend(values);
  const std::uint32_t largest = ascends ? values.back() : std::ranges::max(values);
  if (largest >= kBinCount) {
    throw std::invalid_argument(noun_ + " " + std::to_string(list) + " has the value " +
                                std::to_string(static_cast<int>(largest)) +
                                ", which is not from 0 to " + std::to_string(kBinCount - 1));
  }
  return ascends;
}

}  // namespace prefilter::capi
