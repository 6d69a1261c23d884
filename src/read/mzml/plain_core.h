#pragma once

#include <memory>

#include "read/mzml/mzml_libraries.h"

namespace prefilter {

/// Needs no library, and reads what OpenMS's handler does. A test and a fuzzer compare the two.
std::unique_ptr<MzMLCore> makePlainCore(bool reads_surveys);

}  // namespace prefilter
