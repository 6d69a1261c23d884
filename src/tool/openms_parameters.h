// Between plain options and OpenMS's parameters, which INI files and workflow systems use.
#pragma once

#include <OpenMS/DATASTRUCTURES/Param.h>

#include <string>
#include <vector>

#include "options/option_values.h"

namespace prefilter {

/// Adds an option that is not a file.
void addParameter(const Option& option, OpenMS::Param& parameters);

/// Each with its full path as its name.
std::vector<OptionWords> itemsOf(const OpenMS::Param& parameters);

/// Puts the values that were given into the INI file that TOPPBase wrote, under `section`.
void storeGivenValues(const OptionValues& values, const std::string& path,
                      const std::string& section);

}  // namespace prefilter
