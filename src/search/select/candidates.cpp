#include "search/select/candidates.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "peptides/row_subset.h"

namespace prefilter {
namespace {

constexpr std::size_t kListsPerTask = 512;
constexpr std::size_t kRowsPerMerge = 1 << 14;

Extent extentOf(const Peptide& peptide) {
  return {1, peptide.symbols.size(), peptide.positions.size()};
}

/// Returns where the next row begins.
Extent store(const Peptide& peptide, Extent start, PeptideTable& table) {
  const Extent end = start + extentOf(peptide);
  table.masses[start.rows] = peptide.mass;
  std::ranges::copy(peptide.symbols, table.symbols.data() + start.symbols);
  std::ranges::copy(peptide.positions, table.positions.data() + start.positions);
  table.symbol_offsets[end.rows] = end.symbols;
  table.position_offsets[end.rows] = end.positions;
  return end;
}

/// The rows run through the first table, and on through the others.
struct JoinedTables {
  explicit JoinedTables(std::span<const PeptideTable* const> all) : tables(all) {
    for (const PeptideTable* const table : tables) starts.push_back(starts.back() + table->size());
  }

  Peptide operator[](std::size_t row) const {
    const auto table = std::ranges::upper_bound(starts, row) - starts.begin() - 1;
    return (*tables[table])[row - starts[table]];
  }

  std::span<const PeptideTable* const> tables;
  std::vector<std::size_t> starts{0};
};

PeptideTable copyRows(const RowSubset& rows, const JoinedTables& joined, unsigned threads) {
  const std::size_t count = joined.starts.back();
  const auto forEachPeptide = [&](std::size_t task, auto visit) {
    rows.forEach(task * kRowsPerMerge, (task + 1) * kRowsPerMerge,
                 [&](std::size_t row) { visit(joined[row]); });
  };
  std::vector<Extent> extents(divideRoundingUp(count, kRowsPerMerge));
  parallelFor(extents.size(), threads, [&](std::size_t task, unsigned) {
    Extent extent;
    forEachPeptide(task, [&](const Peptide& peptide) { extent = extent + extentOf(peptide); });
    extents[task] = extent;
  });

  PeptideTable copy;
  copy.layOut(extents);
  parallelFor(extents.size(), threads, [&](std::size_t task, unsigned) {
    Extent next = extents[task];
    forEachPeptide(task, [&](const Peptide& peptide) { next = store(peptide, next, copy); });
  });
  return copy;
}

}  // namespace

void Candidates::merge(std::span<const HitList> partition_lists, const PeptideTable& partition,
                       std::size_t depth, unsigned threads) {
  // The partition's rows are counted on from the old ones.
  const auto forEachKept = [&](std::size_t spectrum, auto visit) {
    std::span<const Hit> old = lists[spectrum];
    std::span<const Hit> fresh = partition_lists[spectrum];
    for (std::size_t left = std::min(depth, old.size() + fresh.size()); left > 0; --left) {
      const bool is_fresh = old.empty() || (!fresh.empty() && fresh[0].score > old[0].score);
      std::span<const Hit>& from = is_fresh ? fresh : old;
      visit(from[0].score, from[0].row + (is_fresh ? peptides->size() : 0));
      from = from.subspan(1);
    }
  };

  RowSubset kept(peptides->size() + partition.size());
  parallelForBlocks(lists.size(), kListsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      forEachKept(i, [&](auto, std::size_t row) { kept.insert(row); });
    }
  });
  kept.number();

  parallelForBlocks(lists.size(), kListsPerTask, threads, [&](std::size_t begin, std::size_t end) {
    HitList merged;
    for (std::size_t i = begin; i < end; ++i) {
      merged.clear();
      forEachKept(i, [&](std::int32_t score, std::size_t row) {
        merged.push_back({kept.numberOf(row), score});
      });
      lists[i] = merged;
    }
  });
  const std::array tables{peptides.get(), &partition};
  peptides = std::make_shared<PeptideTable>(copyRows(kept, JoinedTables(tables), threads));
}

Candidates joinLists(std::vector<HitList> lists, std::span<const std::size_t> sources,
                     std::span<const PeptideTable* const> tables, unsigned threads) {
  const JoinedTables joined(tables);
  const auto forEachHit = [&](auto visit) {
    parallelForBlocks(lists.size(), kListsPerTask, threads, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) {
        for (Hit& hit : lists[i]) visit(hit, joined.starts[sources[i]] + hit.row);
      }
    });
  };
  RowSubset kept(joined.starts.back());
  forEachHit([&](Hit, std::size_t row) { kept.insert(row); });
  kept.number();
  forEachHit([&](Hit& hit, std::size_t row) { hit.row = kept.numberOf(row); });
  return {std::move(lists), std::make_shared<PeptideTable>(copyRows(kept, joined, threads))};
}

}  // namespace prefilter
