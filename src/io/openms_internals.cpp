#include "io/openms_internals.h"

#include <OpenMS/CONCEPT/GlobalExceptionHandler.h>
#include <OpenMS/FORMAT/HANDLERS/MzMLHandler.h>
#include <OpenMS/KERNEL/MSExperiment.h>

#include <QString>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>
#include <xercesc/sax2/Attributes.hpp>
#include <xercesc/util/PlatformUtils.hpp>
#include <xercesc/util/TransService.hpp>
#include <xercesc/util/XMLNetAccessor.hpp>
#include <xercesc/util/XMLString.hpp>

#include "base/text.h"
#include "io/limits.h"
#include "io/mzml_arrays.h"
#include "io/precursor_terms.h"
#include "io/slicer.h"

namespace prefilter {
namespace {

using xercesc::MemoryManager;

std::u16string toUtf16(const char* text) { return QString::fromUtf8(text).toStdU16String(); }

/// Takes the place of the transcoder whose lock all threads would share.
class LockFreeTranscoder final : public xercesc::XMLLCPTranscoder {
 public:
  char* transcode(const XMLCh* const text, MemoryManager* const memory) override {
    return text == nullptr ? nullptr : copyOf<char>(toUtf8(text), memory);
  }
  XMLCh* transcode(const char* const text, MemoryManager* const memory) override {
    return text == nullptr ? nullptr : copyOf<XMLCh>(toUtf16(text), memory);
  }

  XMLSize_t calcRequiredSize(const XMLCh* const text, MemoryManager* const) override {
    return toUtf8(text).size();
  }
  XMLSize_t calcRequiredSize(const char* const text, MemoryManager* const) override {
    return toUtf16(text).size();
  }

  bool transcode(const XMLCh* const text, char* const target, const XMLSize_t room,
                 MemoryManager* const) override {
    return fill(toUtf8(text), target, room);
  }
  bool transcode(const char* const text, XMLCh* const target, const XMLSize_t room,
                 MemoryManager* const) override {
    return fill(toUtf16(text), target, room);
  }

 private:
  /// `target` has `room` characters, and one more for the closing zero.
  template <typename Char, typename Text>
  static bool fill(const Text& text, Char* target, std::size_t room) {
    if (text.size() > room) return false;
    *std::ranges::transform(text, target, [](auto c) { return static_cast<Char>(c); }).out = 0;
    return true;
  }

  template <typename Char, typename Text>
  static Char* copyOf(const Text& text, MemoryManager* memory) {
    auto* const copy = static_cast<Char*>(memory->allocate((text.size() + 1) * sizeof(Char)));
    fill(text, copy, text.size());
    return copy;
  }
};

// Xerces's only way to set the transcoder is private. An explicit instantiation may name it.
void setTranscoder(xercesc::XMLLCPTranscoder* transcoder);

template <auto kTermString, auto kInitString>
struct TranscoderSetter {
  friend void setTranscoder(xercesc::XMLLCPTranscoder* transcoder) {
    kTermString();
    kInitString(transcoder, xercesc::XMLPlatformUtils::fgMemoryManager);
  }
};
template struct TranscoderSetter<&xercesc::XMLString::termString, &xercesc::XMLString::initString>;

/// Every OpenMS exception, even one that its mzML handler catches itself, writes to global strings
/// without a lock. Only a crash report reads them, but two threads that grew one would both free
/// it.
void makeRoomForExceptionTexts() {
  using OpenMS::Exception::GlobalExceptionHandler;
  const std::string room(1 << 16, ' ');
  GlobalExceptionHandler::getInstance();
  GlobalExceptionHandler::set(room, -1, room, room, room);
  GlobalExceptionHandler::set("unknown", -1, "unknown", "unknown exception", " - ");
}

/// Empty if there is none of that name.
std::string attribute(const xercesc::Attributes& attributes, const XMLCh* name) {
  const XMLCh* const value = attributes.getValue(name);
  return value == nullptr ? "" : toUtf8(value);
}

using XmlText = std::u16string_view;

/// An element that is read, with the one that it must stand in.
struct Element {
  std::string_view name;
  std::string_view parent;
  /// The others only hold elements. OpenMS would trust their counts, and reserve that much memory.
  bool is_shown_to_openms = false;
};

using Base = OpenMS::Internal::MzMLHandler;

constexpr std::array<Element, 19> kElements{{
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

constexpr std::string_view kSpectrumTitle = "MS:1000796";

/// The number in a native ID such as "controllerType=0 controllerNumber=1 scan=7", or nothing.
std::string scanOf(const std::string& native_id) {
  for (const std::string_view key : {" scan=", " scanId="}) {
    const std::size_t found = (' ' + native_id).find(key);
    if (found == std::string::npos) continue;
    const std::size_t begin = found + key.size() - 1;
    return native_id.substr(begin, native_id.find(' ', begin) - begin);
  }
  return {};
}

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

std::optional<EncodedArray> takeArray(
    std::string_view name, std::span<OpenMS::Internal::MzMLHandlerHelper::BinaryData> arrays) {
  for (auto& array : arrays) {
    if (std::string_view(array.meta.getName()) != name) continue;
    EncodedArray taken{.base64 = std::move(array.base64),
                       .has_64_bits = array.precision == array.PRE_64,
                       .has_zlib = array.compression,
                       .numpress = array.np_compression,
                       .stated_length = array.size};
    if (array.data_type == array.DT_FLOAT) taken.type = EncodedArray::Type::kFloat;
    if (array.data_type == array.DT_INT) taken.type = EncodedArray::Type::kInteger;
    return taken;
  }
  return std::nullopt;
}

/// What OpenMS's handler must be given, and has to outlive it.
struct HandlerArguments {
  OpenMS::PeakMap unused_experiment;
  OpenMS::ProgressLogger silent_logger;
};

/// OpenMS's handler, shown only what a search needs, and only where the schema has it. Storing the
/// rest would take much of its time and a global lock, and a misplaced element would crash it.
// NOLINTNEXTLINE(misc-multiple-inheritance)
class NarrowHandler final : public MzMLHandler, HandlerArguments, Base {
 public:
  NarrowHandler();

  xercesc::ContentHandler& beginDocument(const std::string& path,
                                         std::function<void(StatedSpectrum)> on_ms2) override;
  [[nodiscard]] std::size_t otherMsLevels() const override { return other_ms_levels_; }
  [[nodiscard]] const std::string& lastNativeId() const override { return last_native_id_; }

  void startElement(const XMLCh* uri, const XMLCh* local_name, const XMLCh* name,
                    const xercesc::Attributes& attributes) override;
  void endElement(const XMLCh* uri, const XMLCh* local_name, const XMLCh* name) override;
  void characters(const XMLCh* text, XMLSize_t length) override;

 private:
  struct Term {
    std::string accession;
    std::string value;
    std::string unit;
  };

  [[nodiscard]] const Element* elementNamed(XmlText tag) const;
  void readParameter(XmlText tag, const xercesc::Attributes& attributes);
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
  std::string title_;
  std::size_t other_ms_levels_ = 0;
};

NarrowHandler::NarrowHandler() : Base(unused_experiment, "", "1.1.0", silent_logger) {
  options_.addMSLevel(2);
  // OpenMS is shown neither that list nor any chromatogram.
  in_spectrum_list_ = true;
}

xercesc::ContentHandler& NarrowHandler::beginDocument(const std::string& path,
                                                      std::function<void(StatedSpectrum)> on_ms2) {
  file_ = path;
  on_ms2_ = std::move(on_ms2);
  groups_.clear();
  last_native_id_.clear();
  other_ms_levels_ = 0;
  unused_experiment.reset();
  return *this;
}

/// Null for one that the search has no use for.
const Element* NarrowHandler::elementNamed(XmlText tag) const {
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

void NarrowHandler::startElement(const XMLCh* const uri, const XMLCh* const local_name,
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
    title_.clear();
  } else if (tag == u"precursor") {
    precursor_terms_.beginPrecursor();
  } else if (tag == u"referenceableParamGroup") {
    group_id_ = attribute(attributes, u"id");
  }
}

void NarrowHandler::readParameter(XmlText tag, const xercesc::Attributes& attributes) {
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

void NarrowHandler::apply(const Term& term) {
  const Element& holder = *path_.back();
  if (holder.name == "isolationWindow") {
    if (double* const part = precursor_terms_.partOfWindow(term.accession)) {
      *part = numberOf<double>(term.accession, term.value);
    }
  } else if (holder.name == "activation") {
    precursor_terms_.readOfActivation(term.accession);
  } else if (term.accession == kSpectrumTitle) {
    title_ = term.value;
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

void NarrowHandler::characters(const XMLCh* const text, const XMLSize_t length) {
  if (ignored_depth_ == 0 && !path_.empty() && path_.back()->name == "binary") {
    Base::characters(text, length);
  }
}

void NarrowHandler::endElement(const XMLCh* const uri, const XMLCh* const local_name,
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

void NarrowHandler::finishSpectrum() {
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
  spectrum.scan = scanOf(last_native_id_);
  spectrum.title = std::move(title_);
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
  std::optional<EncodedArray> mz = takeArray("m/z array", bin_data_);
  std::optional<EncodedArray> intensity = takeArray("intensity array", bin_data_);
  if (mz && intensity) spectrum.peaks = decodePeaks(std::move(*mz), std::move(*intensity));
  on_ms2_({.spectrum = std::move(spectrum),
           .is_profile = spec_.getType(false) == OpenMS::SpectrumSettings::PROFILE,
           .stated_length = default_array_length_});
}

}  // namespace

void startXmlPlatform() {
  static std::once_flag started;
  std::call_once(started, [] {
    xercesc::XMLPlatformUtils::Initialize();
    delete xercesc::XMLPlatformUtils::fgNetAccessor;
    xercesc::XMLPlatformUtils::fgNetAccessor = nullptr;
    setTranscoder(new LockFreeTranscoder);
    makeRoomForExceptionTexts();
  });
}

std::string toUtf8(const XMLCh* text) {
  const std::u16string_view wide = text;
  const bool is_ascii = std::ranges::all_of(wide, [](XMLCh c) { return c < 0x80; });
  return is_ascii ? std::string(wide.begin(), wide.end()) : QString::fromUtf16(text).toStdString();
}

std::unique_ptr<MzMLHandler> MzMLHandler::make() { return std::make_unique<NarrowHandler>(); }

}  // namespace prefilter
