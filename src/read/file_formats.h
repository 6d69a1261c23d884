// Tells formats by their first bytes, and names those that users pass but no reader takes.
#pragma once

#include <string>
#include <string_view>

#include "read/slicer.h"

namespace prefilter {

/// Throws CorruptInput, with a remedy, for a folder or a known format other than these two.
SpectraFormat spectraFormatOf(const std::string& path);

/// Throws CorruptInput if a file that begins with `start` is packed by other means than gzip.
void refuseArchive(const std::string& path, std::string_view start);

}  // namespace prefilter
