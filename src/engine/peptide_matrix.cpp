#include "engine/peptide_matrix.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/parallel.h"

namespace prefilter {
namespace {

/// Merges two ascending lists that end with kNoBin into one, without repeats and without the
/// end mark. Which list comes next is a coin toss, so there is no branch on it.
std::uint32_t* mergeDistinct(const std::uint32_t* a, const std::uint32_t* b, std::size_t count,
                             std::uint32_t* out) {
  std::uint32_t previous = kNoBin;
  for (; count > 0; --count) {
    const auto from_a = static_cast<std::size_t>(*a <= *b);
    const std::uint32_t bin = std::min(*a, *b);
    a += from_a;
    b += 1 - from_a;
    *out = bin;
    out += static_cast<std::size_t>(bin != previous);
    previous = bin;
  }
  return out;
}

void binSeries(const RowRule& rule, std::span<const Symbol> symbols, IonSeries series,
               std::vector<std::uint32_t>& bins) {
  bins.resize(symbols.size() - 2);
  std::uint32_t* next = bins.data();
  for (IonLadder ladder(symbols, series, rule.masses); !ladder.atEnd();) {
    *next++ = rule.binning(ladder.nextMz(rule.masses));
  }
  *next = kNoBin;
}

}  // namespace

std::uint32_t* RowWriter::write(const RowRule& rule, std::span<const Symbol> symbols,
                                std::uint32_t* row) {
  std::uint32_t done = 0;
  if (rule.series_count > 1) {
    binSeries(rule, symbols, rule.series[done++], merged_);
  } else {
    merged_.assign(1, kNoBin);
  }
  while (true) {
    binSeries(rule, symbols, rule.series[done++], series_);
    std::uint32_t* const end =
        mergeDistinct(merged_.data(), series_.data(), merged_.size() + series_.size() - 2, row);
    if (done == rule.series_count) return end;
    merged_.assign(row, end);
    merged_.push_back(kNoBin);
  }
}

namespace {

constexpr std::uint32_t kRowsPerBlock = 2048;
constexpr std::size_t kBlocksPerThreadAndWave = 8;

/// Consecutive rows, built apart because ions that share a bin make their offsets unknown.
struct Block {
  RowRange rows;
  BigVector<std::uint32_t> bins;
  std::uint64_t offset = 0;
};

void scaleByInverseLength(FragmentTable& table, std::uint32_t numerator) {
  auto& [row_offsets, bins, bin_count, row_scales] = table;
  row_scales.resize(row_offsets.size() - 1);
  for (std::size_t row = 0; row < row_scales.size(); ++row) {
    const std::uint64_t length =
        std::max<std::uint64_t>(1, row_offsets[row + 1] - row_offsets[row]);
    row_scales[row] = static_cast<std::uint32_t>((numerator + length / 2) / length);
  }
}

class TableBuilder {
 public:
  explicit TableBuilder(const PeptideMatrix& peptides) : peptides_(peptides) {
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

  const PeptideMatrix& peptides_;
  FragmentTable table_;
};

}  // namespace

FragmentTable buildFragmentTable(const PeptideMatrix& peptides, unsigned threads) {
  FragmentTable table = TableBuilder(peptides).build(threads);
  if (peptides.normalizer != 0) scaleByInverseLength(table, peptides.normalizer);
  return table;
}

}  // namespace prefilter
