#pragma once

#include <string>

namespace prefilter {

/// Throws CorruptInput if an INI file has a misspelt number, or a document type declaration. OpenMS
/// would load the files that the latter names, and expand its entities without bound.
void checkIniFile(const std::string& path);

}  // namespace prefilter
