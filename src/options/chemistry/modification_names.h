// How users name modifications: "Oxidation (M)", "Phospho (STY)", "UNIMOD:21 (S)", "114.04293 (K)".
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "options/chemistry/chemistry_catalogue.h"

namespace prefilter {

/// As UniMod spells them: a peptide's two ends, and then a protein's.
inline constexpr std::array<const char*, 4> kTermini{"N-term", "C-term", "Protein N-term",
                                                     "Protein C-term"};

/// By its exact name. Null if there is none.
const UniModEntry* findEntry(std::string_view name, const ChemistryCatalogue& catalogue);

Modification modificationOf(const UniModEntry& entry);
/// `site` is spelled as in UniMod's names: "K", "N-term" or "Protein N-term M".
Modification modificationOf(Mass delta, std::string_view site);

/// With one name for each site, spelled as OpenMS does, sorted and without repeats.
/// Throws InvalidOption, with the nearest right names.
ChemistryOptions withExactNames(ChemistryOptions options, const ChemistryCatalogue& catalogue);

/// Those of all four lists and of the channels. Throws as withExactNames().
std::vector<Modification> modificationsOf(const ChemistryOptions& options,
                                          const ChemistryCatalogue& catalogue);

/// The entries whose name or description holds `words`, or that have this accession or mass.
std::vector<const UniModEntry*> lookUpModifications(std::string_view words,
                                                    const ChemistryCatalogue& catalogue);

/// What stands in the last parentheses of a name.
std::string_view siteOf(std::string_view name);

}  // namespace prefilter
