#pragma once

#include <string>
#include <vector>

#include "options/option_values.h"

namespace prefilter {

/// Returns the items of an INI file. Throws CorruptInput if it has a misspelt number, or a document
/// type declaration. OpenMS would load the files that the latter names, and expand its entities
/// without bound.
std::vector<OptionWords> checkIniFile(const std::string& path);

}  // namespace prefilter
