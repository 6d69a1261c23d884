#include "options/chemistry/chemistry_catalogue.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "options/chemistry/enzyme_rule.h"
#include "options/chemistry/modification_names.h"

namespace prefilter {
namespace {

using Formula = ChemistryCatalogue::Formula;
using Isotope = ChemistryCatalogue::Isotope;

// Each stands for two residues of different mass, or for any.
constexpr std::string_view kAmbiguousLetters = "BXZ";

/// By each element's most abundant isotope. OpenMS 2.6 takes the lightest, which for selenium is
/// 6 Da less.
Mass monoisotopicMass(const Formula& formula, const ChemistryCatalogue& catalogue) {
  double daltons = 0;
  for (const auto& [symbol, atoms] : formula) {
    daltons +=
        atoms * std::ranges::max(catalogue.elements.at(symbol), {}, &Isotope::abundance).daltons;
  }
  // Rounding to picodaltons first keeps the last bits from tipping a sum that ends in half a unit.
  return std::llround(std::round(daltons * kMassPerDalton * 1000) / 1000);
}

Formula residueOf(Formula amino_acid) {
  amino_acid["H"] -= 2;
  amino_acid["O"] -= 1;
  return amino_acid;
}

/// A sample that was grown on nitrogen-15 has it in every residue, and in what a residue loses.
void labelWithNitrogen15(Chemistry& chemistry, const ChemistryCatalogue& catalogue) {
  const std::vector<Isotope>& nitrogen = catalogue.elements.at("N");
  const Mass step = toMass(nitrogen.at(1).daltons - nitrogen.at(0).daltons);
  chemistry.ion_offsets[static_cast<std::size_t>(IonType::kC)] += step;
  chemistry.ion_offsets[static_cast<std::size_t>(IonType::kZ)] -= step;

  for (Modification& modification : chemistry.modifications) {
    const UniModEntry* const entry = findEntry(modification.name, catalogue);
    if (entry == nullptr || entry->nitrogens >= 0 ||
        modification.fate_of_residue == Modification::Fate::kRemoved)
      continue;
    modification.delta += entry->nitrogens * step;
    modification.label = massLabel(modification.site, modification.delta);
  }
  for (const auto& [letter, formula] : catalogue.amino_acids) {
    if (chemistry.residue_masses[letterIndex(letter)] == 0) continue;
    const int atoms = formula.at("N");
    const UniModEntry* const entry =
        findEntry(concat("Label:15N(", atoms, ") (", letter, ')'), catalogue);
    Modification label =
        entry != nullptr ? modificationOf(*entry) : modificationOf(atoms * step, {&letter, 1});
    label.fixed = true;
    chemistry.modifications.push_back(std::move(label));
  }
}

}  // namespace

Chemistry makeChemistry(const ChemistryOptions& options, const ChemistryCatalogue& catalogue) {
  const auto weigh = [&](const Formula& formula) { return monoisotopicMass(formula, catalogue); };
  Chemistry chemistry;
  for (const auto& [letter, formula] : catalogue.amino_acids) {
    if (kAmbiguousLetters.find(letter) == std::string_view::npos)
      chemistry.residue_masses[letterIndex(letter)] = weigh(residueOf(formula));
  }
  chemistry.water = weigh({{"H", 2}, {"O", 1}});
  chemistry.ion_offsets = {weigh({{"C", -1}, {"O", -1}}),
                           0,
                           weigh({{"N", 1}, {"H", 3}}),
                           weigh({{"C", 1}, {"O", 2}}),
                           chemistry.water,
                           weigh({{"N", -1}, {"O", 1}})};
  chemistry.modifications = modificationsOf(options, catalogue);
  chemistry.declared_channels = options.channels.size();
  chemistry.has_linker = options.has_linker;
  if (options.metabolic_label == MetabolicLabel::kNitrogen15)
    labelWithNitrogen15(chemistry, catalogue);

  if (!options.enzyme_rule.empty()) {
    chemistry.cleavage = cleavageOfUsersRule(options.enzyme_rule, catalogue.find_cuts);
  } else if (options.enzyme != kUnspecificEnzyme && options.enzyme != kNoEnzyme) {
    chemistry.cleavage = cleavageOf(catalogue.enzymes.at(options.enzyme), catalogue.find_cuts);
  }
  return chemistry;
}

std::vector<Modification> namesForShifts(const ChemistryCatalogue& catalogue) {
  std::multimap<int, const UniModEntry*> by_accession;
  for (const UniModEntry& entry : catalogue.unimod) {
    if (entry.description.find("substitution") == std::string::npos)
      by_accession.emplace(entry.accession, &entry);
  }
  std::vector<Modification> names;
  names.reserve(by_accession.size());
  for (const auto& [accession, entry] : by_accession) names.push_back(modificationOf(*entry));
  return names;
}

}  // namespace prefilter
