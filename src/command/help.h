#pragma once

#include <string>
#include <string_view>

#include "options/chemistry/chemistry_catalogue.h"
#include "options/option_list.h"

namespace prefilter {

/// A line for each option but the advanced ones. As in every TOPP tool, a heading shows whether the
/// tool is on the list that TOPPAS offers.
std::string shortHelp(const OptionList& list, bool is_listed_tool);

/// Every option, with all that is said of it, but for the names of UniMod.
std::string fullHelp(const OptionList& list);

/// The options, enzymes and modifications that `topic` is found in. Throws InvalidOption for none.
std::string helpOn(std::string_view topic, const OptionList& list,
                   const ChemistryCatalogue& catalogue);

}  // namespace prefilter
