#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/big_vector.h"
#include "engine/matrix.h"
#include "kernels/shared/row_rule.h"
#include "prefilter/search.h"

namespace prefilter {

/// A fragment matrix that is not written out: a view of the peptides, at about a byte for each
/// residue, and the rule for their rows, which take eight.
struct PeptideMatrix {
  MatrixShape shape;
  std::span<const std::uint64_t> symbol_offsets;
  std::span<const Symbol> symbols;
  RowRule rule;
  /// If not 0, each row is scaled by this over its length, rounded.
  std::uint32_t normalizer = 0;
  /// Whether the two arrays lie in GPU memory. Only an engine that computes rows takes those, and
  /// the host cannot call the functions below.
  bool is_on_gpu = false;

  /// The symbols of consecutive rows, back to back.
  [[nodiscard]] std::span<const Symbol> symbolsOf(RowRange rows) const {
    const std::uint64_t first = symbol_offsets[rows.begin];
    return symbols.subspan(first, symbol_offsets[rows.end] - first);
  }

  /// At least the bins of the rows.
  [[nodiscard]] std::size_t ionCount(RowRange rows) const {
    return rule.ionCount(symbolsOf(rows).size(), rows.end - rows.begin);
  }
};

/// A Searcher of the peptides' rows. An engine that can compute them itself does, so that they are
/// never on the host. The arrays behind `peptides` must outlive the searcher.
Searcher searcherOf(const PeptideMatrix& peptides, const SearcherOptions& options);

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

/// The memory behind a FragmentMatrix: for each peptide, the bins of its singly charged ions.
struct FragmentTable {
  BigVector<std::uint64_t> row_offsets{0};
  BigVector<std::uint32_t> bins;
  std::uint32_t bin_count = 0;
  BigVector<std::uint32_t> row_scales;

  [[nodiscard]] FragmentMatrix matrix() const { return {row_offsets, bins, bin_count, row_scales}; }
};

FragmentTable buildFragmentTable(const PeptideMatrix& peptides, unsigned threads);

}  // namespace prefilter
