// The one place that reaches into OpenMS::Internal and into Xerces's private parts.
//
// OpenMS's public way to parse a piece of mzML, MzMLFile::loadBuffer, loads its vocabularies anew
// and stores all metadata, and so reads at about half the speed. And every tag passes through one
// lock in Xerces, which lets sixteen threads read no faster than two.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <xercesc/sax2/ContentHandler.hpp>

#include "spectra/spectrum.h"

namespace prefilter {

/// Starts Xerces, once, and before other threads use OpenMS. It is left without the means to fetch
/// anything that a file points to, and with text conversions that take no lock and give UTF-8 in
/// every locale.
void startXmlPlatform();

std::string toUtf8(const XMLCh* text);

/// What an mzML file says of an MS2 spectrum.
struct StatedSpectrum {
  Spectrum spectrum;
  bool is_profile = false;
  std::size_t stated_length = 0;
};

/// Follows Xerces through mzML documents, one after another. Throws BadMzML.
class MzMLHandler {
 public:
  static std::unique_ptr<MzMLHandler> make();
  virtual ~MzMLHandler() = default;

  /// Returns what Xerces is to call.
  virtual xercesc::ContentHandler& beginDocument(const std::string& path,
                                                 std::function<void(StatedSpectrum)> on_ms2) = 0;
  [[nodiscard]] virtual std::size_t otherMsLevels() const = 0;
  /// Empty before the document's first spectrum.
  [[nodiscard]] virtual const std::string& lastNativeId() const = 0;
};

}  // namespace prefilter
