#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/search/rough_binning.h"
#include "kernels/shared/row_rule.h"

namespace prefilter::gpu {

/// A run of PeptideMatrix. The offsets are those of the whole table.
struct DevicePeptides {
  /// Symbols are read in whole words, so this many zeros follow the last.
  static constexpr std::size_t kSpareSymbols = 8;

  const RowRule* rule;
  const std::uint64_t* symbol_offsets;
  const Symbol* symbols;
  /// The offset that `symbols` starts at.
  std::uint64_t first_symbol;
  std::uint32_t count;
  /// The rule's, where the host can read it.
  std::uint32_t series_count;
  RoughBinning rough;

  [[nodiscard]] PREFILTER_HOST_DEVICE std::span<const Symbol> symbolsOf(std::size_t row) const {
    return {symbols + (symbol_offsets[row] - first_symbol),
            symbol_offsets[row + 1] - symbol_offsets[row]};
  }
};

/// Writes the peptides' rows. Each has a position for every ion, and those left over hold kNoBin.
void computeRows(const DevicePeptides& peptides, std::uint64_t* row_offsets, std::uint32_t* bins,
                 cudaStream_t stream);

}  // namespace prefilter::gpu
