// Tells formats by their first bytes, and names those that users pass but no reader takes.
#pragma once

#include <string>
#include <string_view>

#include "read/slicer.h"

namespace prefilter {

/// Whether it is Bruker's timsTOF folder or Thermo's raw file, which only pyOpenMS reads.
bool hasVendorsFormat(const std::string& path);

/// Throws CorruptInput, with a remedy, for a folder or a known format that no reader takes.
SpectraFormat spectraFormatOf(const std::string& path);

/// The same check before a run. A damaged file passes, since it does not keep the inputs before it
/// from being searched.
void refuseOtherFormat(const std::string& path);

/// Throws CorruptInput if a file that begins with `start` is still packed.
void refuseArchive(const std::string& path, std::string_view start);

}  // namespace prefilter
