#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "read/mzml/mzml_libraries.h"
#include "read/mzml/mzml_terms.h"
#include "read/mzml/precursor_terms.h"
#include "spectra/survey_scan.h"

namespace prefilter {

/// What an mzML file says of an MS2 spectrum.
struct StatedSpectrum {
  Spectrum spectrum;
  bool is_profile = false;
  std::size_t stated_length = 0;
};

/// Follows a parser through mzML documents, one after another. It shows the core only what a search
/// needs, and only where the schema has it. Storing the rest would take much of OpenMS's time and a
/// global lock, and a misplaced element would crash it. Throws BadMzML.
class MzMLHandler final : XmlListener {
 public:
  struct Element;

  MzMLHandler(const MzMLLibraries& libraries, bool reads_surveys)
      : libraries_(libraries), core_(libraries.makeCore(reads_surveys)) {}

  void parse(const std::string& path, const LiftedArrays& arrays,
             std::function<void(StatedSpectrum)> on_ms2);
  [[nodiscard]] std::size_t otherMsLevels() const { return document_.other_ms_levels; }
  std::vector<SurveyScan> takeSurveys() { return std::move(document_.surveys); }
  /// Empty before the document's first spectrum.
  [[nodiscard]] const std::string& lastNativeId() const { return draft_.native_id; }

 private:
  struct Document {
    const LiftedArrays* arrays = nullptr;
    std::function<void(StatedSpectrum)> on_ms2;
    std::map<std::string, std::vector<CvTerm>> groups{};
    /// What the groups' terms point to.
    std::deque<std::u16string> group_texts{};
    std::string group_id{};
    InstrumentTerms instruments{};
    Resolution default_resolution = Resolution::kUnknown;
    std::size_t other_ms_levels = 0;
    std::size_t ms2_spectra = 0;
    std::vector<SurveyScan> surveys{};
    std::size_t survey_peaks = 0;
  };

  /// What the core does not keep of the spectrum that is open.
  struct Draft {
    std::string native_id;
    double seconds_per_time_unit = 1;
    ScanTerms scan{};
    PrecursorTerms precursors{};
    std::vector<ArrayTerms> arrays{};
  };

  void startElement(std::u16string_view name, XmlAttributes attributes) override;
  void endElement() override;
  void characters(std::u16string_view text) override;

  [[nodiscard]] const Element* elementNamed(std::u16string_view tag) const;
  /// Null for a parameter, which it reads, and as elementNamed().
  const Element* readStart(std::u16string_view tag, XmlAttributes attributes);
  void begin(const Element& element, XmlAttributes attributes);
  void readParameter(std::u16string_view tag, XmlAttributes attributes);
  void addToGroup(CvTerm term);
  void apply(const CvTerm& term);
  void showIfNeeded(const CvTerm& term, const Element& holder);
  void finishSpectrum();
  void addSurvey(CoreSpectrum read);
  [[nodiscard]] std::vector<Peak> peaksOf(std::vector<EncodedArray>& arrays) const;
  /// Takes it out of `arrays`, ready to be decoded.
  [[nodiscard]] EncodedArray readable(std::vector<EncodedArray>& arrays, std::size_t place) const;

  const MzMLLibraries& libraries_;
  std::unique_ptr<MzMLCore> core_;
  /// The open elements that are read, and how many that are not lie within them.
  std::vector<const Element*> path_;
  std::size_t ignored_depth_ = 0;
  Document document_;
  Draft draft_;
};

}  // namespace prefilter
