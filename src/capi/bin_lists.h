#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "base/big_vector.h"
#include "capi/call.h"

namespace prefilter::capi {

/// Checked rows or spectra. The bins stay in the caller's memory.
class BinLists {
 public:
  /// Throws std::invalid_argument, in whose message `noun` names a list.
  BinLists(const RawLists& raw, std::string noun, unsigned threads);

  [[nodiscard]] std::size_t size() const { return offsets_.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t list) const {
    return bins_.subspan(offsets_[list], offsets_[list + 1] - offsets_[list]);
  }
  [[nodiscard]] std::span<const std::uint64_t> offsets() const { return offsets_; }
  [[nodiscard]] std::span<const std::uint32_t> bins() const { return bins_; }
  [[nodiscard]] bool allStrictlyAscend() const { return all_strictly_ascend_; }

 private:
  void readOffsets(const RawLists& raw);
  /// Returns whether the list strictly ascends.
  [[nodiscard]] bool checkBins(std::size_t list) const;

  std::string noun_;
  BigVector<std::uint64_t> offsets_;
  std::span<const std::uint32_t> bins_;
  bool all_strictly_ascend_ = true;
};

}  // namespace prefilter::capi
