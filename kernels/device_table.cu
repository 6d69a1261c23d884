#include "kernels/device_table.h"

#include <cub/thread/thread_search.cuh>

#include <cstdint>
#include <span>

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

__global__ void findStartsKernel(DeviceTable table, std::span<const Mass> masses, Extent* starts) {
  const std::size_t i = threadInGrid();
  if (i >= masses.size()) return;
  const std::size_t row = cub::LowerBound(table.masses, table.size.rows, masses[i]);
  starts[i] = {row, table.symbol_offsets[row], table.position_offsets[row]};
}

__global__ void measureChosenKernel(DeviceTable table, std::span<const std::uint32_t> rows,
                                    std::uint32_t* symbols, std::uint32_t* positions) {
  const std::size_t i = threadInGrid();
  if (i > rows.size()) return;
  const auto lengthIn = [&](const std::uint64_t* offsets) {
    return i < rows.size() ? static_cast<std::uint32_t>(offsets[rows[i] + 1] - offsets[rows[i]])
                           : 0;
  };
  symbols[i] = lengthIn(table.symbol_offsets);
  positions[i] = lengthIn(table.position_offsets);
}

__global__ void copyChosenKernel(DeviceTable table, std::span<const std::uint32_t> rows,
                                 const std::uint32_t* symbols, const std::uint32_t* positions,
                                 DeviceTable copy) {
  const std::size_t i = threadInGrid();
  if (i > rows.size()) return;
  copy.symbol_offsets[i] = symbols[i];
  copy.position_offsets[i] = positions[i];
  if (i == rows.size()) return;
  const auto copyPart = [&](const auto* source, const std::uint32_t* offsets, auto* target) {
    for (std::uint32_t j = offsets[i]; j < offsets[i + 1]; ++j) target[j] = *source++;
  };
  copy.masses[i] = table.masses[rows[i]];
  copyPart(table.symbols + table.symbol_offsets[rows[i]], symbols, copy.symbols);
  copyPart(table.positions + table.position_offsets[rows[i]], positions, copy.positions);
}

}  // namespace

void findStarts(const DeviceTable& table, std::span<const Mass> masses, Extent* starts,
                cudaStream_t stream) {
  launchThreads(findStartsKernel, masses.size(), stream, table, masses, starts);
}

void measureChosen(const DeviceTable& table, std::span<const std::uint32_t> rows,
                   std::uint32_t* symbols, std::uint32_t* positions, cudaStream_t stream) {
  launchThreads(measureChosenKernel, rows.size() + 1, stream, table, rows, symbols, positions);
}

void copyChosen(const DeviceTable& table, std::span<const std::uint32_t> rows,
                const std::uint32_t* symbols, const std::uint32_t* positions,
                const DeviceTable& copy, cudaStream_t stream) {
  launchThreads(copyChosenKernel, rows.size() + 1, stream, table, rows, symbols, positions, copy);
}

}  // namespace prefilter::gpu
