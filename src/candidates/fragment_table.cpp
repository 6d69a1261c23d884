#include "candidates/fragment_table.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "candidates/row_writer.h"
#include "core/parallel.h"

namespace prefilter {
namespace {

constexpr std::uint32_t kRowsPerBlock = 2048;
constexpr std::size_t kBlocksPerThreadAndWave = 8;

/// Consecutive rows, built apart because ions that share a bin make their place unknown.
struct Block {
  RowRange rows;
  BigVector<std::uint32_t> bins;
  std::uint64_t offset = 0;
};

class TableBuilder {
 public:
  explicit TableBuilder(const PackedPeptides& peptides) : peptides_(peptides) {
    table_.bin_count = peptides.shape.binCount();
    table_.row_offsets.resize(std::size_t{peptides.shape.rowCount()} + 1);
    table_.bins.resize(peptides.ionCount({0, peptides.shape.rowCount()}));
  }

  FragmentTable build(unsigned threads) && {
    std::vector<Block> wave(kBlocksPerThreadAndWave * threads);
    const std::uint32_t rows = peptides_.shape.rowCount();
    std::uint64_t bins = 0;
    for (std::uint32_t row = 0; row < rows;) {
      for (Block& block : wave) {
        block.rows = {row, row + std::min(kRowsPerBlock, rows - row)};
        row = block.rows.end;
      }
      parallelFor(wave.size(), threads, [&](std::size_t i, unsigned) { compute(wave[i]); });
      for (Block& block : wave) block.offset = std::exchange(bins, bins + block.bins.size());
      parallelFor(wave.size(), threads, [&](std::size_t i, unsigned) { store(wave[i]); });
    }
    table_.bins.resize(bins);
    return std::move(table_);
  }

 private:
  void compute(Block& block) {
    block.bins.resize(peptides_.ionCount(block.rows) + RowWriter::kSpareBins);
    RowWriter writer;
    std::uint32_t* next = block.bins.data();
    for (std::uint32_t row = block.rows.begin; row < block.rows.end; ++row) {
      next = writer.write(peptides_.rule, peptides_.symbolsOf({row, row + 1}), next);
      table_.row_offsets[row + 1] = static_cast<std::uint64_t>(next - block.bins.data());
    }
    block.bins.resize(static_cast<std::size_t>(next - block.bins.data()));
  }

  void store(const Block& block) {
    std::ranges::copy(block.bins, table_.bins.data() + block.offset);
    for (std::uint32_t row = block.rows.begin; row < block.rows.end; ++row) {
      table_.row_offsets[row + 1] += block.offset;
    }
  }

  const PackedPeptides& peptides_;
  FragmentTable table_;
};

}  // namespace

void FragmentTable::scaleByInverseLength(std::uint32_t numerator) {
  row_scales.resize(row_offsets.size() - 1);
  for (std::size_t row = 0; row < row_scales.size(); ++row) {
    const std::uint64_t length =
        std::max<std::uint64_t>(1, row_offsets[row + 1] - row_offsets[row]);
    row_scales[row] = static_cast<std::uint32_t>((numerator + length / 2) / length);
  }
}

FragmentTable buildFragmentTable(const PackedPeptides& peptides, unsigned threads) {
  return TableBuilder(peptides).build(threads);
}

}  // namespace prefilter
