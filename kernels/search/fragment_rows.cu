#include "kernels/search/fragment_rows.h"

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

__global__ void computeRowsKernel(DevicePeptides peptides, std::uint64_t* row_offsets,
                                  std::uint32_t* bins) {
  const std::size_t row = threadInGrid();
  if (row > peptides.count) return;
  const RowRule& rule = *peptides.rule;
  const std::uint64_t first_symbol = peptides.symbol_offsets[row] - peptides.symbol_offsets[0];
  row_offsets[row] = rule.ionCount(first_symbol, row);
  if (row == peptides.count) return;

  const std::span<const Symbol> symbols = peptides.symbolsOf(row);
  std::uint32_t* next = bins + row_offsets[row];
  const std::uint32_t* const end = next + rule.ionCount(symbols.size(), 1);
  rule.forEachBin(symbols, [&](std::uint32_t bin) { *next++ = bin; });
  while (next != end) *next++ = kNoBin;
}

}  // namespace

void computeRows(const DevicePeptides& peptides, std::uint64_t* row_offsets, std::uint32_t* bins,
                 cudaStream_t stream) {
  launchThreads(computeRowsKernel, std::size_t{peptides.count} + 1, stream, peptides, row_offsets,
                bins);
}

}  // namespace prefilter::gpu
