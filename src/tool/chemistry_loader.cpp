#include "tool/chemistry_loader.h"

#include <OpenMS/CHEMISTRY/Element.h>
#include <OpenMS/CHEMISTRY/ElementDB.h>
#include <OpenMS/CHEMISTRY/ModificationsDB.h>
#include <OpenMS/CHEMISTRY/ProteaseDB.h>
#include <OpenMS/CHEMISTRY/ProteaseDigestion.h>
#include <OpenMS/CHEMISTRY/Residue.h>
#include <OpenMS/CHEMISTRY/ResidueDB.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "base/errors.h"
#include "options/nearest_names.h"
#include "read/openms/openms_versions.h"

namespace prefilter {
namespace {

void addAminoAcids(ChemistryCatalogue& catalogue) {
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    for (const auto& [element, atoms] :
         OpenMS::ResidueDB::getInstance()->getResidue(letter)->getFormula()) {
      catalogue.amino_acids[letter][element->getSymbol()] = static_cast<int>(atoms);
      auto& isotopes = catalogue.elements[element->getSymbol()];
      isotopes.clear();
      for (const auto& isotope : element->getIsotopeDistribution())
        isotopes.push_back({isotope.getMZ(), isotope.getIntensity()});
    }
  }
}

void addUniMod(ChemistryCatalogue& catalogue) {
  const OpenMS::ModificationsDB& database = *OpenMS::ModificationsDB::getInstance();
  const OpenMS::Element* const nitrogen = OpenMS::ElementDB::getInstance()->getElement("N");
  for (OpenMS::Size i = 0; i < database.getNumberOfModifications(); ++i) {
    const OpenMS::ResidueModification& entry = *database.getModification(i);
    if (entry.getUniModRecordId() <= 0) continue;
    double neutral_loss = 0;
    for (const OpenMS::EmpiricalFormula& loss : entry.getNeutralLossDiffFormulas())
      neutral_loss = std::max(neutral_loss, loss.getMonoWeight());
    catalogue.unimod.push_back({entry.getFullId(), entry.getId(), entry.getFullName(),
                                entry.getUniModRecordId(), entry.getDiffMonoMass(),
                                static_cast<int>(entry.getDiffFormula().getNumberOf(nitrogen)),
                                neutral_loss});
  }
}

void addEnzymes(ChemistryCatalogue& catalogue) {
  const OpenMS::ProteaseDB& database = *OpenMS::ProteaseDB::getInstance();
  for (auto enzyme = database.beginEnzyme(); enzyme != database.endEnzyme(); ++enzyme) {
    catalogue.enzymes[(*enzyme)->getName()] = (*enzyme)->getRegEx();
  }
}

std::vector<std::size_t> cutsByOpenMs(const std::string& rule, const std::string& text) {
  const OpenMS::DigestionEnzyme enzyme("rule", rule, std::set<OpenMS::String>{});
  OpenMS::ProteaseDigestion digestion;
  try {
    digestion.setEnzyme(&enzyme);
  } catch (const std::runtime_error&) {
    throw InvalidOption("-enzyme_rule " + inQuotes(rule) + " is not a valid regular expression");
  }
  const OpenMS::String sequence = text;
  std::vector<std::pair<OpenMS::Size, OpenMS::Size>> fragments;
  digestion.digestUnmodified(OpenMS::StringView(sequence), fragments);
  std::vector<std::size_t> cuts(fragments.size());
  std::ranges::transform(fragments, cuts.begin(),
                         [](const auto& fragment) { return fragment.first; });
  return cuts;
}

}  // namespace

const ChemistryCatalogue& openMsCatalogue() {
  static const ChemistryCatalogue kCatalogue = [] {
    ChemistryCatalogue catalogue;
    addAminoAcids(catalogue);
    addUniMod(catalogue);
    addEnzymes(catalogue);
    catalogue.find_cuts = cutsByOpenMs;
    return catalogue;
  }();
  return kCatalogue;
}

}  // namespace prefilter
