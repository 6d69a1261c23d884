#pragma once

#include <cstddef>
#include <span>

#include "engine/peptide_matrix.h"
#include "kernels/shared/row_rule.h"
#include "peptides/chemistry/alphabet.h"
#include "peptides/chemistry/chemistry.h"
#include "peptides/peptide_table.h"

namespace prefilter {

/// Computes the fragment ions of peptides.
class FragmentIons {
 public:
  FragmentIons(const Chemistry& chemistry, const Alphabet& alphabet)
      : chemistry_(chemistry), alphabet_(alphabet) {}

  /// The symbols as most ions of these types have them. Collisions knock labile modifications off,
  /// and electrons leave them on.
  [[nodiscard]] SymbolMasses usualMasses(std::span<const IonType> ion_types) const;

  [[nodiscard]] IonSeries series(IonType type) const {
    return {chemistry_.ion_offsets[static_cast<std::size_t>(type)], holdsNTerminus(type)};
  }

  /// Calls `visit(mz)` for the singly charged ions of one type, lightest first: one per bond.
  template <typename Visit>
  void forEach(std::span<const Symbol> symbols, IonType type, Visit visit) const {
    const SymbolMasses& table = alphabet_.masses();
    for (IonLadder ladder(symbols, series(type), table); !ladder.atEnd();) {
      visit(ladder.nextMz(table));
    }
  }

  /// The same as `visit(mz, labile_daltons)`, with the mass that the ion may have lost.
  template <typename Visit>
  void forEachWithLoss(std::span<const Symbol> symbols, IonType type, Visit visit) const {
    const std::ptrdiff_t step = holdsNTerminus(type) ? 1 : -1;
    const Symbol* symbol = holdsNTerminus(type) ? &symbols.front() : &symbols.back();
    Mass labile = alphabet_.labileMass(*symbol);
    forEach(symbols, type, [&](double mz) {
      symbol += step;
      labile += alphabet_.labileMass(*symbol);
      visit(mz, comesFromElectrons(type) || labile == 0 ? 0 : toDaltons(labile));
    });
  }

 private:
  const Chemistry& chemistry_;
  const Alphabet& alphabet_;
};

RowRule rowRule(const FragmentIons& ions, Tolerance tolerance, std::span<const IonType> ion_types);

/// Throws InvalidOption if the tolerance is too fine for the heaviest ion.
MatrixShape matrixShape(const RowRule& rule, std::size_t rows, Mass heaviest_peptide,
                        std::size_t most_symbols);

/// A view of `peptides` as the rows of a fragment matrix. Throws as matrixShape() does.
PeptideMatrix peptideMatrix(const PeptideTable& peptides, const RowRule& rule);

}  // namespace prefilter
