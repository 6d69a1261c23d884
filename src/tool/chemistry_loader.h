#pragma once

#include "options/chemistry/chemistry_catalogue.h"

namespace prefilter {

/// OpenMS's elements, residues, modifications and enzymes, copied at the first call.
const ChemistryCatalogue& openMsCatalogue();

}  // namespace prefilter
