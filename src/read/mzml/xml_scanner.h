#pragma once

#include <string_view>

#include "read/mzml/xml_listener.h"

namespace prefilter {

/// Parses XML where there is no Xerces. It skips a document type declaration, and so knows only
/// XML's own five entities. Throws BadMzML.
void scanXml(std::string_view document, XmlListener& listener);

/// Likewise, for UTF-8 that was cut out of a document between tags. The listener is not shown the
/// ends of elements that began before it.
void scanXmlPart(std::string_view part, XmlListener& listener);

}  // namespace prefilter
