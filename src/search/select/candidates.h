#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "peptides/peptide_table.h"
#include "prefilter/search.h"

namespace prefilter {

/// Is told, from any thread, the fraction of some work that is done.
using ReportProgress = std::function<void(double)>;

/// Each spectrum's best hits, with their peptides.
struct Candidates {
  /// Their rows are those of `peptides`.
  std::vector<HitList> lists;
  /// A partition that stays in memory, or else copies. A peptide may have a row for each list.
  std::shared_ptr<const PeptideTable> peptides = std::make_shared<PeptideTable>();
  /// Whether the lists have been through the second stage.
  bool are_rescored = false;

  /// Keeps the `depth` best of these and the hits of a partition, which must be heavier than all
  /// before it, since the lighter peptide wins a tie.
  void merge(std::span<const HitList> partition_lists, const PeptideTable& partition,
             std::size_t depth, unsigned threads);
};

/// Gives the lists one table. The rows of each are those of the table that `sources` names for it.
Candidates joinLists(std::vector<HitList> lists, std::span<const std::size_t> sources,
                     std::span<const PeptideTable* const> tables, unsigned threads);

}  // namespace prefilter
