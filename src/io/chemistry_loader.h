#pragma once

#include <vector>

#include "options/chemistry_catalogue.h"

namespace prefilter {

/// OpenMS's elements, residues, modifications and enzymes, copied at the first call.
const ChemistryCatalogue& openMsCatalogue();

inline std::vector<Modification> loadCatalogue() { return namesForShifts(openMsCatalogue()); }

inline Chemistry loadChemistry(const ChemistryOptions& options) {
  return makeChemistry(options, openMsCatalogue());
}

}  // namespace prefilter
