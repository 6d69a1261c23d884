#include "read/mzml/mzml_handler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "read/limits.h"
#include "read/scan_number.h"
#include "read/slicer.h"

namespace prefilter {
/// An element that is read, with the one that it must stand in.
struct MzMLHandler::Element {
  /// The elements that take more than being entered and left.
  enum class Tag {
    kOther,
    kGroup,
    kInstrument,
    kAnalyser,
    kRun,
    kSpectrum,
    kScan,
    kPrecursor,
    kWindow,
    kSelectedIon,
    kActivation,
    kArray,
    kBinary
  };

  std::string_view name;
  std::string_view parent;
  Tag tag = Tag::kOther;
  /// Of a list, OpenMS would trust the count, and reserve that much memory.
  bool is_shown_to_core = false;
};

namespace {

using Tag = MzMLHandler::Element::Tag;

constexpr std::array<MzMLHandler::Element, 23> kElements{{
    {"spectrum", "spectrumList", Tag::kSpectrum, true},
    {"scanList", "spectrum"},
    {"scan", "scanList", Tag::kScan},
    {"precursorList", "spectrum"},
    {"precursor", "precursorList", Tag::kPrecursor},
    {"isolationWindow", "precursor", Tag::kWindow},
    {"selectedIonList", "precursor"},
    {"selectedIon", "selectedIonList", Tag::kSelectedIon},
    {"activation", "precursor", Tag::kActivation},
    {"binaryDataArrayList", "spectrum"},
    {"binaryDataArray", "binaryDataArrayList", Tag::kArray, true},
    {"binary", "binaryDataArray", Tag::kBinary, true},
    {"indexedmzML", ""},
    {"mzML", "", Tag::kOther, true},
    {"mzML", "indexedmzML", Tag::kOther, true},
    {"referenceableParamGroupList", "mzML"},
    {"referenceableParamGroup", "referenceableParamGroupList", Tag::kGroup},
    {"instrumentConfigurationList", "mzML"},
    {"instrumentConfiguration", "instrumentConfigurationList", Tag::kInstrument},
    {"componentList", "instrumentConfiguration"},
    {"analyzer", "componentList", Tag::kAnalyser},
    {"run", "mzML", Tag::kRun},
    {"spectrumList", "run"},
}};

enum class Value { kNone, kWhole, kReal, kTime };

struct CoreTerm {
  int id;
  /// Elsewhere, OpenMS would store it in an object that it has not made.
  Tag holder;
  Value value;
};

// The terms that the core reads for a search, outside the arrays.
constexpr std::array<CoreTerm, 7> kCoreTerms{{
    {1000511, Tag::kSpectrum, Value::kWhole},     // ms level
    {1000127, Tag::kSpectrum, Value::kNone},      // centroid spectrum
    {1000128, Tag::kSpectrum, Value::kNone},      // profile spectrum
    {1000016, Tag::kScan, Value::kTime},          // scan start time
    {1000744, Tag::kSelectedIon, Value::kReal},   // selected ion m/z
    {1000041, Tag::kSelectedIon, Value::kWhole},  // charge state
    {1000633, Tag::kSelectedIon, Value::kWhole},  // possible charge state
}};

/// Without a namespace prefix.
std::u16string_view localName(std::u16string_view name) { return name.substr(name.find(u':') + 1); }

/// Empty if there is none of that name.
std::string attribute(XmlAttributes attributes, std::u16string_view name) {
  const char16_t* const value = valueOf(attributes, name);
  return value == nullptr ? "" : toUtf8(value);
}

/// The texts of a term, by the names of their attributes.
constexpr auto kTermTexts =
    std::to_array<std::pair<std::u16string_view, const char16_t * CvTerm::*>>(
        {{u"name", &CvTerm::name},
         {u"value", &CvTerm::value},
         {u"unitAccession", &CvTerm::unit},
         {u"unitName", &CvTerm::unit_name}});

CvTerm termOf(XmlAttributes attributes) {
  CvTerm term;
  for (const auto& [name, value] : attributes) {
    if (name == u"accession") term.id = CvTerm::idOf(value);
    for (const auto& [attribute_name, text] : kTermTexts) {
      if (name == attribute_name) term.*text = value;
    }
  }
  return term;
}

}  // namespace

void MzMLHandler::parse(const std::string& path, const LiftedArrays& arrays,
                        std::function<void(StatedSpectrum)> on_ms2) {
  document_ = {.arrays = &arrays, .on_ms2 = std::move(on_ms2)};
  draft_ = {};
  core_->parse(arrays.xml(), path, *this);
}

/// Null for one that the search has no use for.
const MzMLHandler::Element* MzMLHandler::elementNamed(std::u16string_view tag) const {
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

const MzMLHandler::Element* MzMLHandler::readStart(std::u16string_view tag,
                                                   XmlAttributes attributes) {
  if (!path_.empty() && (tag == u"cvParam" || tag == u"referenceableParamGroupRef")) {
    readParameter(tag, attributes);
  } else if (!path_.empty() && tag == u"userParam") {
    // Early releases of OpenMS wrote the filter string without its term.
    if (const CvTerm term = termOf(attributes); std::u16string_view(term.name) == u"filter string")
      draft_.scan.readFilter(term.value);
  } else {
    return elementNamed(tag);
  }
  return nullptr;
}

void MzMLHandler::startElement(std::u16string_view name, XmlAttributes attributes) {
  const std::u16string_view tag = localName(name);
  const Element* element = nullptr;
  if (ignored_depth_ > 0 || core_->skipsSpectrum()) {
    if (tag == u"spectrum") throw BadMzML("a <spectrum> does not stand in <spectrumList>");
  } else {
    try {
      element = readStart(tag, attributes);
    } catch (const BadMzML&) {
      // The search can do without a survey scan.
      if (tag == u"spectrum" || !core_->skipIfSurvey()) throw;
    }
  }
  if (element == nullptr) {
    if (path_.size() + ++ignored_depth_ <= kDeepestXmlNesting) return;
    throw BadMzML(concat("its XML is nested deeper than the limit of ", kDeepestXmlNesting));
  }

  path_.push_back(element);
  if (element->is_shown_to_core) core_->open(element->name, attributes);
  begin(*element, attributes);
  if (draft_.precursors.size() + draft_.arrays.size() > kMostPartsPerSpectrum) {
    throw BadMzML(
        concat("a spectrum passes the limit of ", kMostPartsPerSpectrum, " precursors and arrays"));
  }
}

void MzMLHandler::begin(const Element& element, XmlAttributes attributes) {
  switch (element.tag) {
    case Tag::kGroup:
      document_.group_id = attribute(attributes, u"id");
      break;
    case Tag::kInstrument:
      document_.instruments.beginConfiguration(attribute(attributes, u"id"));
      break;
    case Tag::kRun:
      document_.default_resolution = document_.instruments.resolutionOf(
          attribute(attributes, u"defaultInstrumentConfigurationRef"));
      break;
    case Tag::kSpectrum:
      draft_ = {.native_id = attribute(attributes, u"id")};
      draft_.scan.setInstrument(document_.default_resolution);
      break;
    case Tag::kScan:
      if (const std::string id = attribute(attributes, u"instrumentConfigurationRef");
          !id.empty()) {
        draft_.scan.setInstrument(document_.instruments.resolutionOf(id));
      }
      break;
    case Tag::kPrecursor:
      draft_.precursors.beginPrecursor();
      break;
    case Tag::kSelectedIon:
      draft_.precursors.beginSelectedIon();
      core_->beginSelectedIon();
      break;
    case Tag::kArray:
      draft_.arrays.emplace_back();
      break;
    default:
      break;
  }
}

void MzMLHandler::readParameter(std::u16string_view tag, XmlAttributes attributes) {
  const bool is_in_group = path_.back()->tag == Tag::kGroup;
  if (tag != u"cvParam") {
    const auto group = document_.groups.find(attribute(attributes, u"ref"));
    if (is_in_group || group == document_.groups.end()) return;
    for (const CvTerm& term : group->second) apply(term);
  } else if (is_in_group) {
    addToGroup(termOf(attributes));
  } else {
    apply(termOf(attributes));
  }
}

void MzMLHandler::addToGroup(CvTerm term) {
  std::vector<CvTerm>& group = document_.groups[document_.group_id];
  if (group.size() == kMostTermsPerGroup) {
    throw BadMzML(concat("a parameter group passes the limit of ", kMostTermsPerGroup, " terms"));
  }
  for (const auto& [attribute_name, text] : kTermTexts) {
    term.*text = document_.group_texts.emplace_back(term.*text).c_str();
  }
  group.push_back(term);
}

void MzMLHandler::apply(const CvTerm& term) {
  const Element& holder = *path_.back();
  showIfNeeded(term, holder);
  switch (holder.tag) {
    case Tag::kAnalyser:
      document_.instruments.readOfAnalyser(term);
      break;
    case Tag::kSpectrum:
    case Tag::kScan:
      draft_.scan.read(term);
      break;
    case Tag::kWindow:
      draft_.precursors.readOfWindow(term);
      break;
    case Tag::kSelectedIon:
      draft_.precursors.readOfSelectedIon(term);
      break;
    case Tag::kActivation:
      draft_.precursors.readOfActivation(term);
      break;
    case Tag::kArray:
      if (const int id = draft_.arrays.back().read(term))
        core_->readTerm(holder.name, id, toUtf8(term.value));
      break;
    default:
      break;
  }
}

/// OpenMS would drop a number that it cannot read, and take any time but minutes for seconds.
void MzMLHandler::showIfNeeded(const CvTerm& term, const Element& holder) {
  const auto* const needed = std::ranges::find(kCoreTerms, term.id, &CoreTerm::id);
  if (needed == kCoreTerms.end() || needed->holder != holder.tag) return;
  if (needed->value == Value::kNone) {
    core_->readTerm(holder.name, term.id, "");
  } else if (needed->value == Value::kWhole) {
    if (const std::optional<int> number = term.whole())
      core_->readTerm(holder.name, term.id, concat(*number));
  } else if (term.real()) {
    if (needed->value == Value::kTime) draft_.seconds_per_time_unit = term.secondsPerUnit(1);
    core_->readTerm(holder.name, term.id, toUtf8(term.value));
  }
}

void MzMLHandler::characters(std::u16string_view text) {
  if (ignored_depth_ == 0 && !path_.empty() && path_.back()->tag == Tag::kBinary)
    core_->readText(text);
}

void MzMLHandler::endElement() {
  if (ignored_depth_ > 0) {
    --ignored_depth_;
    return;
  }
  const Element& element = *path_.back();
  path_.pop_back();
  if (element.tag == Tag::kSpectrum) finishSpectrum();
  if (element.is_shown_to_core) core_->close(element.name);
}

void MzMLHandler::finishSpectrum() {
  const bool has_other_level = core_->skipsSpectrum();
  CoreSpectrum read = core_->takeSpectrum();
  if (read.ms_level != 2) {
    if (read.ms_level == 0 && !has_other_level && draft_.precursors.size() > 0)
      throw BadMzML("a spectrum has a precursor, but states no MS level");
    if (read.ms_level == 1) addSurvey(std::move(read));
    ++document_.other_ms_levels;
    return;
  }
  Spectrum spectrum;
  spectrum.native_id = draft_.native_id;
  spectrum.scan = scanOf(draft_.native_id);
  spectrum.position = document_.other_ms_levels + document_.ms2_spectra++;
  if (read.start_time && std::isfinite(*read.start_time * draft_.seconds_per_time_unit)) {
    spectrum.retention_time = *read.start_time * draft_.seconds_per_time_unit;
  }
  draft_.precursors.addTo(spectrum, read.selected_ions, draft_.scan.mobility());
  draft_.scan.addTo(spectrum);
  completeScan(spectrum);
  spectrum.peaks = peaksOf(read.arrays);
  document_.on_ms2({.spectrum = std::move(spectrum),
                    .is_profile = read.is_profile,
                    .stated_length = read.stated_length});
}

void MzMLHandler::addSurvey(CoreSpectrum read) {
  // Only arrays that were made to unpack without end come to so many in one slice.
  if (document_.survey_peaks > kMostPeaksPerSpectrum) return;
  Spectrum stated;
  stated.setPrecursor(draft_.scan.mobility());
  draft_.scan.addTo(stated);
  SurveyScan survey = surveyScanWith(stated);
  survey.position = document_.other_ms_levels + document_.ms2_spectra;
  survey.is_profile = read.is_profile;
  try {
    survey.peaks = peaksOf(read.arrays);
    const auto mobility = std::ranges::find_if(draft_.arrays, &ArrayTerms::holdsMobilities);
    if (mobility != draft_.arrays.end()) {
      for (const double value :
           decodeNumbers(readable(read.arrays, mobility - draft_.arrays.begin()), libraries_))
        survey.mobilities.push_back(toIntensity(value));
    }
  } catch (const BadMzML&) {
    return;
  }
  survey.tidy();
  document_.survey_peaks += survey.peaks.size();
  document_.surveys.push_back(std::move(survey));
}

EncodedArray MzMLHandler::readable(std::vector<EncodedArray>& arrays, std::size_t place) const {
  draft_.arrays[place].requireReadable();
  arrays[place].zstd = draft_.arrays[place].zstd();
  document_.arrays->restore(arrays[place].base64);
  return std::move(arrays[place]);
}

std::vector<Peak> MzMLHandler::peaksOf(std::vector<EncodedArray>& arrays) const {
  const auto mz = std::ranges::find(arrays, kMzArray, &EncodedArray::name);
  const auto intensity = std::ranges::find(arrays, kIntensityArray, &EncodedArray::name);
  if (mz == arrays.end() && std::ranges::any_of(draft_.arrays, &ArrayTerms::holdsMasses)) {
    throw BadMzML("a spectrum has a mass array (MS:1003143), but the search needs an m/z array");
  }
  if (mz == arrays.end() || intensity == arrays.end()) return {};
  EncodedArray positions = readable(arrays, mz - arrays.begin());
  return decodePeaks(std::move(positions), readable(arrays, intensity - arrays.begin()),
                     libraries_);
}

}  // namespace prefilter
