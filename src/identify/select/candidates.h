#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "peptides/peptide_table.h"
#include "prefilter/search.h"

namespace prefilter {

/// Each spectrum's best hits so far, with copies of their peptides, so that they outlast the
/// partition that they were found in.
struct Candidates {
  /// Their rows are those of `peptides`.
  std::vector<HitList> lists;
  /// Each once, since a peptide may be a hit for many spectra and lie in thousands of proteins.
  PeptideTable peptides{};

  /// Keeps the `depth` best of these and the hits of a partition, which must be heavier than all
  /// before it, since the lighter peptide wins a tie.
  void merge(std::span<const HitList> partition_lists, const PeptideTable& partition,
             std::size_t depth, unsigned threads);
};

}  // namespace prefilter
