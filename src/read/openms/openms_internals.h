// The one place that reaches into OpenMS::Internal.
//
// OpenMS's public way to parse a piece of mzML, MzMLFile::loadBuffer, loads its vocabularies anew
// and stores all metadata, and so reads at about half the speed. And it passes every tag through
// one lock in Xerces, which lets sixteen threads read no faster than two.
#pragma once

#include <memory>

#include "read/mzml/mzml_libraries.h"

namespace prefilter {

/// Starts Xerces, once, and before other threads use OpenMS. It is left without the means to fetch
/// anything that a file points to.
void startXmlPlatform();

/// Xerces, with OpenMS's handler of mzML. That takes a tenth of a second to load its vocabularies.
std::unique_ptr<MzMLCore> makeOpenMsCore(bool reads_surveys);

}  // namespace prefilter
