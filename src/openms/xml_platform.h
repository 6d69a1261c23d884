#pragma once

#include <string>
#include <xercesc/sax2/Attributes.hpp>

namespace prefilter {

/// Starts Xerces, once, and before other threads use OpenMS. It is left without the means to fetch
/// anything that a file points to, and with text conversions that take no lock and give UTF-8 in
/// every locale.
void startXmlPlatform();

std::string toUtf8(const XMLCh* text);

/// Empty if there is none of that name.
std::string attribute(const xercesc::Attributes& attributes, const XMLCh* name);

}  // namespace prefilter
