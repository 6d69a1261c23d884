#include "peptides/chemistry/fragments.h"

#include <algorithm>
#include <cstdint>

#include "base/errors.h"

namespace prefilter {

SymbolMasses FragmentIons::usualMasses(std::span<const IonType> ion_types) const {
  SymbolMasses masses = alphabet_.masses();
  if (std::ranges::any_of(ion_types, comesFromElectrons)) return masses;
  for (std::size_t symbol = 0; symbol < masses.size(); ++symbol) {
    masses[symbol] -= alphabet_.labileMass(static_cast<Symbol>(symbol));
  }
  return masses;
}

RowRule rowRule(const FragmentIons& ions, Tolerance tolerance, std::span<const IonType> ion_types) {
  RowRule rule{.binning = Binning(tolerance), .masses = ions.usualMasses(ion_types)};
  for (const IonType type : ion_types) rule.series.at(rule.series_count++) = ions.series(type);
  return rule;
}

MatrixShape matrixShape(const RowRule& rule, std::size_t rows, Mass heaviest_peptide,
                        std::size_t most_symbols) {
  if (rows == 0) return {0, 0, 0};
  // A fragment is lighter than its peptide, but for its series' offset, and for a modification of
  // negative mass on the terminus that it lacks.
  const Mass offset = std::ranges::max(rule.series, {}, &IonSeries::offset).offset;
  const Mass heaviest = heaviest_peptide + offset - std::ranges::min(rule.masses);
  const std::uint32_t bins = rule.binning(toDaltons(heaviest) + kProtonDaltons) + 1;
  if (bins > kMaxBins) {
    throw InvalidOption("-fragment:mass_tolerance is too fine for peptides this heavy");
  }
  return {static_cast<std::uint32_t>(rows), bins,
          static_cast<std::uint32_t>(rule.ionCount(most_symbols, 1))};
}

PeptideMatrix peptideMatrix(const PeptideTable& peptides, const RowRule& rule) {
  std::size_t most_symbols = 0;
  for (std::size_t row = 0; row < peptides.size(); ++row) {
    most_symbols = std::max(most_symbols, peptides[row].symbols.size());
  }
  const Mass heaviest = peptides.size() == 0 ? 0 : peptides.masses.back();
  return {matrixShape(rule, peptides.size(), heaviest, most_symbols), peptides.symbol_offsets,
          peptides.symbols, rule};
}

}  // namespace prefilter
