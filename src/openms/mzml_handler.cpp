#include "openms/mzml_handler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "common/ascii.h"
#include "input/limits.h"
#include "input/numbers.h"
#include "input/parsed_spectra.h"
#include "openms/mzml_arrays.h"
#include "openms/xml_platform.h"
#include "output/text.h"

namespace prefilter {

using XmlText = std::u16string_view;

struct MzMLHandler::Element {
  std::string_view name;
  std::string_view parent;
  /// The others only hold elements. OpenMS would trust their counts, and reserve that much memory.
  bool is_shown_to_openms = false;
};

namespace {

using Base = OpenMS::Internal::MzMLHandler;

constexpr std::array<MzMLHandler::Element, 19> kElements{{
    {"spectrum", "spectrumList", true},
    {"scanList", "spectrum"},
    {"scan", "scanList"},
    {"precursorList", "spectrum"},
    {"precursor", "precursorList", true},
    {"isolationWindow", "precursor"},
    {"selectedIonList", "precursor"},
    {"selectedIon", "selectedIonList", true},
    {"activation", "precursor"},
    {"binaryDataArrayList", "spectrum"},
    {"binaryDataArray", "binaryDataArrayList", true},
    {"binary", "binaryDataArray", true},
    {"indexedmzML", ""},
    {"mzML", "", true},
    {"mzML", "indexedmzML", true},
    {"referenceableParamGroupList", "mzML"},
    {"referenceableParamGroup", "referenceableParamGroupList"},
    {"run", "mzML"},
    {"spectrumList", "run"},
}};

enum class Value { kNone, kWhole, kReal };

struct NeededTerm {
  std::string_view accession;
  /// Elsewhere, OpenMS would store it in an object that it has not made.
  std::string_view holder;
  Value value;
};

// The terms that OpenMS reads for a search, outside the arrays.
constexpr std::array<NeededTerm, 8> kNeededTerms{{
    {"MS:1000511", "spectrum", Value::kWhole},     // ms level
    {"MS:1000127", "spectrum", Value::kNone},      // centroid spectrum
    {"MS:1000128", "spectrum", Value::kNone},      // profile spectrum
    {"MS:1000016", "scan", Value::kReal},          // scan start time
    {"MS:1000826", "scan", Value::kReal},          // elution time
    {"MS:1000744", "selectedIon", Value::kReal},   // selected ion m/z
    {"MS:1000041", "selectedIon", Value::kWhole},  // charge state
    {"MS:1000633", "selectedIon", Value::kWhole},  // possible charge state
}};

/// An empty value counts as none. OpenMS would also drop one that it cannot read.
template <typename Number>
Number numberOf(std::string_view accession, std::string_view value) {
  const auto number = trimmed(value).empty() ? 0 : toNumber<Number>(trimmed(value));
  if (!number) {
    throw BadMzML(concat("the term ", accession, " is '", value.substr(0, kMostQuotedBytes),
                         "', but needs ", kSpellingOf<Number>));
  }
  return *number;
}

/// Some writers state a charge as "2.0", which OpenMS would drop.
std::string withoutZeroDecimals(const std::string& number) {
  const std::size_t last = number.find_last_not_of('0');
  return last != std::string::npos && number[last] == '.' ? number.substr(0, last) : number;
}

}  // namespace

MzMLHandler::MzMLHandler(OpenMS::PeakMap& unused, const OpenMS::ProgressLogger& logger)
    : Base(unused, "", "1.1.0", logger) {
  options_.addMSLevel(2);
  // OpenMS is shown neither that list nor any chromatogram.
  in_spectrum_list_ = true;
}

void MzMLHandler::beginDocument(const std::string& path,
                                std::function<void(StatedSpectrum)> on_ms2) {
  file_ = path;
  on_ms2_ = std::move(on_ms2);
  groups_.clear();
  last_native_id_.clear();
  other_ms_levels_ = 0;
}

/// Null for one that the search has no use for.
const MzMLHandler::Element* MzMLHandler::elementNamed(XmlText tag) const {
  const std::string_view parent = path_.empty() ? "" : path_.back()->name;
  const Element* known = nullptr;
  for (const Element& element : kElements) {
    if (!std::ranges::equal(element.name, tag)) continue;
    if (element.parent == parent) return &element;
    known = &element;
  }
  if (path_.empty()) throw BadMzML("it is XML, but not mzML");
  if (known != nullptr) throw BadMzML(concat('<', known->name, "> stands in <", parent, '>'));
  return nullptr;
}

void MzMLHandler::startElement(const XMLCh* const uri, const XMLCh* const local_name,
                               const XMLCh* const name, const xercesc::Attributes& attributes) {
  const XmlText tag = name;
  const Element* element = nullptr;
  if (ignored_depth_ > 0 || skip_spectrum_) {
    if (tag == u"spectrum") throw BadMzML("a <spectrum> does not stand in <spectrumList>");
  } else if (!path_.empty() && (tag == u"cvParam" || tag == u"referenceableParamGroupRef")) {
    readParameter(tag, attributes);
  } else {
    element = elementNamed(tag);
  }
  if (element == nullptr) {
    if (path_.size() + ++ignored_depth_ <= kDeepestXmlNesting) return;
    throw BadMzML(concat("its XML is nested deeper than the limit of ", kDeepestXmlNesting));
  }

  path_.push_back(element);
  if (element->is_shown_to_openms) Base::startElement(uri, local_name, name, attributes);
  if (spec_.getPrecursors().size() + bin_data_.size() > kMostPartsPerSpectrum) {
    throw BadMzML(
        concat("a spectrum passes the limit of ", kMostPartsPerSpectrum, " precursors and arrays"));
  }
  if (tag == u"spectrum") {
    last_native_id_ = spec_.getNativeID();
    precursor_terms_ = {};
  } else if (tag == u"precursor") {
    precursor_terms_.beginPrecursor();
  } else if (tag == u"referenceableParamGroup") {
    group_id_ = attribute(attributes, u"id");
  }
}

void MzMLHandler::readParameter(XmlText tag, const xercesc::Attributes& attributes) {
  const bool is_in_group = path_.back()->name == "referenceableParamGroup";
  if (tag != u"cvParam") {
    const auto group = groups_.find(attribute(attributes, u"ref"));
    if (is_in_group || group == groups_.end()) return;
    for (const Term& term : group->second) apply(term);
    return;
  }
  Term term{attribute(attributes, u"accession"), attribute(attributes, u"value"),
            attribute(attributes, u"unitAccession")};
  if (!is_in_group) {
    apply(term);
    return;
  }
  std::vector<Term>& group = groups_[group_id_];
  if (group.size() == kMostTermsPerGroup) {
    throw BadMzML(concat("a parameter group passes the limit of ", kMostTermsPerGroup, " terms"));
  }
  group.push_back(std::move(term));
}

void MzMLHandler::apply(const Term& term) {
  const Element& holder = *path_.back();
  if (holder.name == "isolationWindow") {
    if (double* const part = precursor_terms_.partOfWindow(term.accession)) {
      *part = numberOf<double>(term.accession, term.value);
    }
  } else if (holder.name == "activation") {
    precursor_terms_.readOfActivation(term.accession);
  } else if (holder.name == "binaryDataArray") {
    if (!cv_.exists(term.accession)) return;
    OpenMS::Internal::MzMLHandlerHelper::handleBinaryDataArrayCVParam(
        bin_data_, term.accession, term.value, cv_.getTerm(term.accession).name, "");
  } else {
    const auto* const needed =
        std::ranges::find(kNeededTerms, term.accession, &NeededTerm::accession);
    if (needed == kNeededTerms.end() || needed->holder != holder.name) return;
    const std::string value = withoutZeroDecimals(term.value);
    if (needed->value == Value::kWhole) numberOf<int>(term.accession, value);
    if (needed->value == Value::kReal) numberOf<double>(term.accession, value);
    handleCVParam_(std::string(holder.parent), std::string(holder.name), term.accession,
                   cv_.getTerm(term.accession).name, value, term.unit);
  }
}

void MzMLHandler::characters(const XMLCh* const text, const XMLSize_t length) {
  if (ignored_depth_ == 0 && !path_.empty() && path_.back()->name == "binary") {
    Base::characters(text, length);
  }
}

void MzMLHandler::endElement(const XMLCh* const uri, const XMLCh* const local_name,
                             const XMLCh* const name) {
  if (ignored_depth_ > 0) {
    --ignored_depth_;
    return;
  }
  const Element& element = *path_.back();
  path_.pop_back();
  if (element.name == "spectrum") {
    finishSpectrum();
    // OpenMS then keeps nothing of it.
    skip_spectrum_ = true;
  }
  if (element.is_shown_to_openms) Base::endElement(uri, local_name, name);
}

void MzMLHandler::finishSpectrum() {
  if (spec_.getMSLevel() != 2) {
    // With another level, OpenMS would have skipped the precursor.
    if (!skip_spectrum_ && !spec_.getPrecursors().empty()) {
      throw BadMzML("a spectrum has a precursor, but states no MS level");
    }
    ++other_ms_levels_;
    return;
  }
  Spectrum spectrum;
  spectrum.native_id = last_native_id_;
  const double time = rt_set_
                          ? spec_.getRT()
                          : static_cast<double>(spec_.getMetaValue("elution time (seconds)", -1.0));
  if (std::isfinite(time)) spectrum.retention_time = time;
  if (!spec_.getPrecursors().empty()) {
    const OpenMS::Precursor& ion = spec_.getPrecursors().front();
    setPrecursor(ion.getMZ() > 0 ? ion.getMZ() : precursor_terms_.target(),
                 ion.getCharge() > 0 ? std::vector{ion.getCharge()} : ion.getPossibleChargeStates(),
                 spectrum);
  }
  precursor_terms_.addTo(spectrum);
  spectrum.peaks = decodePeaks(bin_data_);
  on_ms2_({.spectrum = std::move(spectrum),
           .is_profile = spec_.getType(false) == OpenMS::SpectrumSettings::PROFILE,
           .stated_length = default_array_length_});
}

}  // namespace prefilter
