#include "io/chemistry_loader.h"

#include <OpenMS/CHEMISTRY/ModificationsDB.h>
#include <OpenMS/CHEMISTRY/ProteaseDB.h>
#include <OpenMS/CHEMISTRY/ProteaseDigestion.h>
#include <OpenMS/CHEMISTRY/Residue.h>
#include <OpenMS/CHEMISTRY/ResidueDB.h>

#include <algorithm>
#include <cmath>

#include "io/openms_versions.h"

namespace prefilter {
namespace {

using OpenMS::Residue;
using OpenMS::ResidueModification;

// Each stands for two residues of different mass, or for any.
constexpr std::string_view kAmbiguousLetters = "BXZ";

/// OpenMS adds a formula's elements in the order of their addresses, so the last bits vary between
/// runs. Rounding to picodaltons first keeps them from tipping a sum that ends in half a unit.
Mass steadyMass(double daltons) {
  const double picodaltons = std::round(daltons * kMassPerDalton * 1000);
  return std::llround(picodaltons / 1000);
}

Mass massOf(const OpenMS::EmpiricalFormula& formula) { return steadyMass(formula.getMonoWeight()); }

std::vector<std::string> sortedNames(const std::vector<OpenMS::String>& found) {
  std::vector<std::string> names(found.begin(), found.end());
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

const ResidueModification& modificationNamed(const std::string& name) {
  return *OpenMS::ModificationsDB::getInstance()->getModification(name);
}

Modification convert(const ResidueModification& source, bool fixed) {
  const auto term = source.getTermSpecificity();
  const bool at_n =
      term == ResidueModification::N_TERM || term == ResidueModification::PROTEIN_N_TERM;
  const bool at_c =
      term == ResidueModification::C_TERM || term == ResidueModification::PROTEIN_C_TERM;

  Modification modification{.name = source.getFullId(),
                            .label = (at_n || at_c ? ".(" : "(") + source.getId() + ")",
                            .residue = source.getOrigin(),
                            .fixed = fixed,
                            .delta = toMass(source.getDiffMonoMass())};
  if (at_n) modification.site = Modification::Site::kNTerminus;
  if (at_c) modification.site = Modification::Site::kCTerminus;
  modification.needs_protein_terminus =
      term == ResidueModification::PROTEIN_N_TERM || term == ResidueModification::PROTEIN_C_TERM;
  return modification;
}

/// Lets OpenMS digest one text that holds every three letters, and notes where it cuts.
CleavageRule loadCleavageRule(const std::string& enzyme) {
  CleavageRule rule;
  if (enzyme == kUnspecificEnzyme) return rule;

  OpenMS::String text;
  for (const char second_before : std::string_view("*ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    for (char before = 'A'; before <= 'Z'; ++before) {
      for (char after = 'A'; after <= 'Z'; ++after) {
        text.append({second_before, before, after});
      }
    }
  }
  OpenMS::ProteaseDigestion digestion;
  digestion.setEnzyme(enzyme);
  std::vector<std::pair<OpenMS::Size, OpenMS::Size>> fragments;
  digestion.digestUnmodified(OpenMS::StringView(text), fragments);
  for (const auto& [start, length] : fragments) {
    if (start % 3 == 2) rule.allow(text[start - 2], text[start - 1], text[start]);
  }
  return rule;
}

}  // namespace

std::vector<std::string> enzymeNames() {
  std::vector<OpenMS::String> names;
  OpenMS::ProteaseDB::getInstance()->getAllNames(names);
  return sortedNames(names);
}

std::vector<std::string> modificationNames() {
  std::vector<OpenMS::String> names;
  OpenMS::ModificationsDB::getInstance()->getAllSearchModifications(names);
  return sortedNames(names);
}

std::vector<Modification> loadCatalogue() {
  const OpenMS::ModificationsDB& database = *OpenMS::ModificationsDB::getInstance();
  std::vector<const ResidueModification*> entries;
  for (OpenMS::Size i = 0; i < database.getNumberOfModifications(); ++i) {
    const ResidueModification* const entry = database.getModification(i);
    if (entry->getUniModRecordId() > 0 && !entry->getFullName().hasSubstring("substitution")) {
      entries.push_back(entry);
    }
  }
  std::ranges::stable_sort(entries, {}, &ResidueModification::getUniModRecordId);
  std::vector<Modification> catalogue;
  catalogue.reserve(entries.size());
  for (const ResidueModification* const entry : entries) {
    catalogue.push_back(convert(*entry, /*fixed=*/false));
  }
  return catalogue;
}

Chemistry loadChemistry(const ChemistryOptions& options) {
  Chemistry chemistry;
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if (kAmbiguousLetters.find(letter) != std::string_view::npos) continue;
    const Residue& residue = *OpenMS::ResidueDB::getInstance()->getResidue(letter);
    chemistry.residue_masses[letterIndex(letter)] =
        steadyMass(residue.getMonoWeight(Residue::Internal));
  }
  chemistry.water = massOf(Residue::getInternalToFull());
  chemistry.ion_offsets = {
      massOf(Residue::getInternalToAIon()),
      massOf(Residue::getInternalToBIon()),
      massOf(Residue::getInternalToCIon()),
      massOf(Residue::getInternalToXIon()),
      massOf(Residue::getInternalToYIon()),
      massOf(Residue::getInternalToZIon() + OpenMS::EmpiricalFormula("H")),
  };
  for (const std::string& name : options.fixed_modifications) {
    chemistry.modifications.push_back(convert(modificationNamed(name), /*fixed=*/true));
  }
  for (const std::string& name : options.variable_modifications) {
    chemistry.modifications.push_back(convert(modificationNamed(name), /*fixed=*/false));
  }
  chemistry.cleavage = loadCleavageRule(options.enzyme);
  return chemistry;
}

}  // namespace prefilter
