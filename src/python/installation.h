#pragma once

#include <string>
#include <vector>

#include "command/installation.h"
#include "read/spectrum_files.h"

namespace prefilter {

/// Of pyOpenMS, through the package's own modules. Any thread may use it, with or without the GIL.
const Installation& pyOpenMsInstallation();

/// With the vendors' formats. Slices of those come from Python, too.
Reading pyOpenMsReading(unsigned threads, bool reads_surveys);

}  // namespace prefilter
