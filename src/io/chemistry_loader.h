#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "peptides/chemistry.h"

namespace prefilter {

/// OpenMS's name for the enzyme that cuts everywhere.
inline constexpr std::string_view kUnspecificEnzyme = "unspecific cleavage";

std::vector<std::string> enzymeNames();
std::vector<std::string> modificationNames();

/// UniMod's modifications, without substitutions of residues, in the order of its accessions.
std::vector<Modification> loadCatalogue();

/// Resolves names from the two lists above in OpenMS's databases.
Chemistry loadChemistry(const ChemistryOptions& options);

}  // namespace prefilter
