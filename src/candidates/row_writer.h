#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/packed_peptides.h"

namespace prefilter {

/// RowRule::forEachBin(), rearranged into loops that a processor can predict. It holds scratch
/// memory, so each thread needs its own.
class RowWriter {
 public:
  /// A repeat is written before it is taken back.
  static constexpr std::size_t kSpareBins = 1;

  /// `row` needs room for the peptide's ions and kSpareBins. Returns its end.
  std::uint32_t* write(const RowRule& rule, std::span<const Symbol> symbols, std::uint32_t* row);

 private:
  std::vector<std::uint32_t> merged_;
  std::vector<std::uint32_t> series_;
};

}  // namespace prefilter
