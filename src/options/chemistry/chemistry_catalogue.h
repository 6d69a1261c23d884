// From the names of enzymes and modifications to a search's Chemistry.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "peptides/chemistry/chemistry.h"

namespace prefilter {

/// OpenMS's names for the enzymes that cut everywhere and nowhere.
inline constexpr std::string_view kUnspecificEnzyme = "unspecific cleavage";
inline constexpr std::string_view kNoEnzyme = "no cleavage";

/// One site of one of UniMod's modifications.
struct UniModEntry {
  /// As in "Oxidation (M)", "Oxidation" and "Oxidation or Hydroxylation".
  std::string name;
  std::string title;
  std::string description;
  int accession = 0;
  double daltons = 0;
  /// The atoms of nitrogen-14 that it adds.
  int nitrogens = 0;
  /// The heaviest that UniMod lists, in daltons, or 0.
  double neutral_loss = 0;
};

/// The places in `text` at which the regular expression of an enzyme cuts. Throws InvalidOption.
using FindCuts =
    std::function<std::vector<std::size_t>(const std::string& rule, const std::string& text)>;

/// What OpenMS knows, as plain data. The tool fills it from OpenMS, and Python from pyOpenMS.
struct ChemistryCatalogue {
  struct Isotope {
    double daltons = 0;
    double abundance = 0;
  };
  /// Atoms by the symbol of their element.
  using Formula = std::map<std::string, int>;

  /// Those of the amino acids, by symbol.
  std::map<std::string, std::vector<Isotope>> elements;
  /// Free ones, so with their water, by letter.
  std::map<char, Formula> amino_acids;
  std::vector<UniModEntry> unimod;
  /// Their regular expressions, by name.
  std::map<std::string, std::string> enzymes;
  FindCuts find_cuts;
};

/// Throws InvalidOption.
Chemistry makeChemistry(const ChemistryOptions& options, const ChemistryCatalogue& catalogue);

/// What a discovered shift may be named by: UniMod without substitutions of residues, in the order
/// of its accessions.
std::vector<Modification> namesForShifts(const ChemistryCatalogue& catalogue);

}  // namespace prefilter
