#pragma once

#include <OpenMS/FORMAT/HANDLERS/MzMLHandler.h>
#include <OpenMS/KERNEL/MSExperiment.h>

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "openms/precursor_terms.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// What an mzML file says of an MS2 spectrum.
struct StatedSpectrum {
  Spectrum spectrum;
  bool is_profile = false;
  std::size_t stated_length = 0;
};

/// OpenMS's handler, shown only what a search needs, and only where the schema has it. Storing the
/// rest would take much of its time and a global lock, and a misplaced element would crash it.
/// Throws BadMzML.
class MzMLHandler final : public OpenMS::Internal::MzMLHandler {
 public:
  /// An element that is read, with the one that it must stand in.
  struct Element;

  MzMLHandler(OpenMS::PeakMap& unused, const OpenMS::ProgressLogger& logger);

  void beginDocument(const std::string& path, std::function<void(StatedSpectrum)> on_ms2);

  void startElement(const XMLCh* uri, const XMLCh* local_name, const XMLCh* name,
                    const xercesc::Attributes& attributes) override;
  void endElement(const XMLCh* uri, const XMLCh* local_name, const XMLCh* name) override;
  void characters(const XMLCh* text, XMLSize_t length) override;

  [[nodiscard]] std::size_t otherMsLevels() const { return other_ms_levels_; }
  /// Empty before the document's first spectrum.
  [[nodiscard]] const std::string& lastNativeId() const { return last_native_id_; }

 private:
  struct Term {
    std::string accession;
    std::string value;
    std::string unit;
  };

  [[nodiscard]] const Element* elementNamed(std::u16string_view tag) const;
  void readParameter(std::u16string_view tag, const xercesc::Attributes& attributes);
  void apply(const Term& term);
  void finishSpectrum();

  std::function<void(StatedSpectrum)> on_ms2_;
  /// The open elements that are read, and how many that are not lie within them.
  std::vector<const Element*> path_;
  std::size_t ignored_depth_ = 0;
  std::map<std::string, std::vector<Term>> groups_;
  std::string group_id_;
  PrecursorTerms precursor_terms_;
  std::string last_native_id_;
  std::size_t other_ms_levels_ = 0;
};

}  // namespace prefilter
