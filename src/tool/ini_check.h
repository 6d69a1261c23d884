#pragma once

#include <string>
#include <vector>

#include "options/option_values.h"

namespace prefilter {

/// Returns the items of an INI file. Throws CorruptInput if it has a misspelt number, and as
/// iniMarkupOf().
std::vector<OptionWords> checkIniFile(const std::string& path);

}  // namespace prefilter
