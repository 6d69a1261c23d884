#pragma once

#include <string>

namespace prefilter {

/// The text of an INI file without its zeros, so that UTF-16 reads as UTF-8. Throws CorruptInput
/// unless an XML parser can be trusted with it: that would load the files which a document type
/// declaration names, and expand its entities without bound.
std::string iniMarkupOf(const std::string& path);

/// Likewise checked, but decoded, whatever its declaration goes on to say.
std::string iniAsUtf8(const std::string& path);

}  // namespace prefilter
