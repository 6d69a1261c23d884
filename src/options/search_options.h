#pragma once

#include "options/chemistry/chemistry_catalogue.h"
#include "options/option_list.h"

namespace prefilter {

inline constexpr int kUsualPeptidesOfSpectrum = 5;

/// All that readSettings() reads. Needs no GPU.
void addSearchOptions(OptionList& list, const ChemistryCatalogue& catalogue);

/// All that readReductionOptions() reads.
void addReductionOptions(OptionList& list);

}  // namespace prefilter
