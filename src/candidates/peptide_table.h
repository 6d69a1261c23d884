#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "candidates/alphabet.h"
#include "candidates/protein_database.h"
#include "common/mass.h"
#include "core/big_vector.h"
#include "prefilter/search.h"

namespace prefilter {

/// A view of one candidate.
struct Peptide {
  Mass mass = 0;
  std::span<const Symbol> symbols;
  /// Ascending: everywhere in the database that yields this peptide in this form.
  std::span<const Place> places;

  [[nodiscard]] std::size_t length() const { return symbols.size() - 2; }
};

/// What some peptides need of a table, or where in the table they begin.
struct Extent {
  std::size_t rows = 0;
  std::size_t symbols = 0;
  std::size_t places = 0;

  Extent operator+(const Extent& other) const {
    return {rows + other.rows, symbols + other.symbols, places + other.places};
  }
};

/// Distinct candidates, one for each row of the matrix. They are ordered by mass and then by
/// symbols, never by being target or decoy: ties go to the lower row, which would bias the FDR.
struct PeptideTable {
  BigVector<Mass> masses;
  BigVector<std::uint64_t> symbol_offsets{0};
  BigVector<Symbol> symbols;
  BigVector<std::uint64_t> place_offsets{0};
  BigVector<Place> places;

  [[nodiscard]] std::size_t size() const { return masses.size(); }

  /// Makes room for the parts, unset but for the first offsets, and turns each into its beginning.
  void layOut(std::span<Extent> parts) {
    Extent total;
    for (Extent& part : parts) part = std::exchange(total, total + part);
    masses.resize(total.rows);
    symbol_offsets.resize(total.rows + 1);
    symbols.resize(total.symbols);
    place_offsets.resize(total.rows + 1);
    places.resize(total.places);
  }

  [[nodiscard]] Peptide operator[](std::size_t row) const {
    return {masses[row],
            {symbols.data() + symbol_offsets[row], symbols.data() + symbol_offsets[row + 1]},
            {places.data() + place_offsets[row], places.data() + place_offsets[row + 1]}};
  }

  [[nodiscard]] RowRange rowsWithin(MassRange range) const {
    const auto rowOf = [&](auto found) {
      return static_cast<std::uint32_t>(found - masses.begin());
    };
    return {rowOf(std::ranges::lower_bound(masses, range.low)),
            rowOf(std::ranges::upper_bound(masses, range.high))};
  }
};

}  // namespace prefilter
