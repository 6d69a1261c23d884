#include "candidates/peptide_table_builder.h"

#include <algorithm>
#include <string>
#include <vector>

#include "candidates/form_sorting.h"
#include "common/errors.h"
#include "core/parallel.h"

namespace prefilter {
namespace {

bool opensRow(std::span<const Form> sorted, std::size_t i) {
  return i == 0 || comparePeptides(sorted[i - 1], sorted[i]) != 0;
}

Extent measure(std::span<const Form> sorted) {
  Extent extent{.places = sorted.size()};
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (!opensRow(sorted, i)) continue;
    ++extent.rows;
    extent.symbols += sorted[i].symbol_count;
  }
  return extent;
}

void fill(PeptideTable& table, std::span<const Form> sorted, Extent next) {
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const Form& form = sorted[i];
    if (opensRow(sorted, i)) {
      table.masses[next.rows] = form.mass;
      std::copy_n(form.symbols, form.symbol_count, &table.symbols[next.symbols]);
      next.symbols += form.symbol_count;
      table.symbol_offsets[++next.rows] = next.symbols;
    }
    table.places[next.places] = form.place;
    table.place_offsets[next.rows] = ++next.places;
  }
}

}  // namespace

PeptideTable buildPeptideTable(FormList list, unsigned threads, StringSorter* sorter) {
  sortForms(list, threads, sorter);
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
