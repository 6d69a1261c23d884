// A PeptideTable in GPU memory, and what the host asks of it.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <span>

#include "kernels/shared/peptide_counts.h"
#include "kernels/shared/row_rule.h"

namespace prefilter::gpu {

struct DeviceTable {
  Extent size;
  Mass* masses;
  std::uint64_t* symbol_offsets;
  Symbol* symbols;
  std::uint64_t* position_offsets;
  std::uint64_t* positions;
};

/// For each mass, where the first row begins that is at least so heavy.
void findStarts(const DeviceTable& table, std::span<const Mass> masses, Extent* starts,
                cudaStream_t stream);

/// The symbols and the positions that each of the rows has, and then a 0 of both.
void measureChosen(const DeviceTable& table, std::span<const std::uint32_t> rows,
                   std::uint32_t* symbols, std::uint32_t* positions, cudaStream_t stream);

/// Copies the rows to where the prefix sums of those counts say.
void copyChosen(const DeviceTable& table, std::span<const std::uint32_t> rows,
                const std::uint32_t* symbols, const std::uint32_t* positions,
                const DeviceTable& copy, cudaStream_t stream);

}  // namespace prefilter::gpu
