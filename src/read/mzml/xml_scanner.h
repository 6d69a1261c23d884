#pragma once

#include <string_view>

#include "read/mzml/xml_listener.h"

namespace prefilter {

/// Parses XML where there is no Xerces. It skips a document type declaration, and so knows only
/// XML's own five entities. Throws BadMzML.
void scanXml(std::string_view document, XmlListener& listener);

}  // namespace prefilter
