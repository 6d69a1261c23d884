#pragma once

#include "command/installation.h"

namespace prefilter {

/// Of the OpenMS that the program links.
const Installation& openMsInstallation();

}  // namespace prefilter
