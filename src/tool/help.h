#pragma once

#include <string>
#include <string_view>

#include "options/chemistry_catalogue.h"
#include "options/option_list.h"

namespace prefilter {

/// A line for each option but the advanced ones.
std::string shortHelp(const OptionList& list);

/// Every option, with all that is said of it, but for the names of UniMod.
std::string fullHelp(const OptionList& list);

/// The options, enzymes and modifications that `topic` is found in. Throws InvalidOption for none.
std::string helpOn(std::string_view topic, const OptionList& list, const ChemistryCatalogue& catalogue);

}  // namespace prefilter
