#include "peptides/peptide_table.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/parallel.h"
#include "peptides/occurrences.h"

namespace prefilter {
namespace {

bool opensRow(std::span<const Occurrence> sorted, std::size_t i) {
  return i == 0 || comparePeptides(sorted[i - 1], sorted[i]) != 0;
}

Extent measure(std::span<const Occurrence> sorted) {
  Extent extent{.positions = sorted.size()};
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (!opensRow(sorted, i)) continue;
    ++extent.rows;
    extent.symbols += sorted[i].symbol_count;
  }
  return extent;
}

void fill(PeptideTable& table, std::span<const Occurrence> sorted, Extent next) {
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const Occurrence& occurrence = sorted[i];
    if (opensRow(sorted, i)) {
      table.masses[next.rows] = occurrence.mass;
      std::copy_n(occurrence.symbols, occurrence.symbol_count, &table.symbols[next.symbols]);
      next.symbols += occurrence.symbol_count;
      table.symbol_offsets[++next.rows] = next.symbols;
    }
    table.positions[next.positions] = occurrence.position;
    table.position_offsets[next.rows] = ++next.positions;
  }
}

}  // namespace

PeptideTable buildPeptideTable(OccurrenceList list, unsigned threads, StringSorter* sorter) {
  sortOccurrences(list, threads, sorter);
  std::vector<Extent> extents(list.bucketCount());
  parallelFor(list.bucketCount(), threads, [&](std::size_t bucket, unsigned) {
    extents[bucket] = measure(list.bucket(bucket));
  });

  PeptideTable table;
  table.layOut(extents);
  if (table.size() > kMaxRows) {
    throw InvalidOption("these settings give more than " + std::to_string(kMaxRows) + " peptides");
  }
  parallelFor(list.bucketCount(), threads, [&](std::size_t bucket, unsigned) {
    fill(table, list.bucket(bucket), extents[bucket]);
  });
  return table;
}

}  // namespace prefilter
