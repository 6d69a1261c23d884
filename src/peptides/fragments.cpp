#include "peptides/fragments.h"

#include <algorithm>

#include "base/errors.h"

namespace prefilter {
namespace {

/// A fragment is lighter than its peptide, but for its series' offset, and for a modification of
/// negative mass on the terminus that it lacks.
std::uint32_t binCount(const RowRule& rule, Mass heaviest_peptide) {
  const Mass offset = std::ranges::max(rule.series, {}, &IonSeries::offset).offset;
  const Mass heaviest = heaviest_peptide + offset - std::ranges::min(rule.masses);
  return rule.binning(toDaltons(heaviest) + kProtonDaltons) + 1;
}

}  // namespace

RowRule rowRule(const FragmentIons& ions, Tolerance tolerance, std::span<const IonType> ion_types) {
  RowRule rule{.binning = Binning(tolerance), .masses = ions.masses()};
  for (const IonType type : ion_types) rule.series.at(rule.series_count++) = ions.series(type);
  return rule;
}

PeptideMatrix peptideMatrix(const PeptideTable& peptides, const RowRule& rule) {
  const std::uint32_t bins = peptides.size() == 0 ? 0 : binCount(rule, peptides.masses.back());
  if (bins > kMaxBins) {
    throw InvalidOption("-fragment:mass_tolerance is too fine for peptides this heavy");
  }
  std::uint64_t longest_row = 0;
  for (std::size_t row = 0; row < peptides.size(); ++row) {
    longest_row = std::max(longest_row, rule.ionCount(peptides[row].symbols.size(), 1));
  }
  return {
      {static_cast<std::uint32_t>(peptides.size()), bins, static_cast<std::uint32_t>(longest_row)},
      peptides.symbol_offsets,
      peptides.symbols,
      rule};
}

}  // namespace prefilter
