#include "read/openms/openms_internals.h"

#include <OpenMS/APPLICATIONS/TOPPBase.h>
#include <OpenMS/CONCEPT/GlobalExceptionHandler.h>
#include <OpenMS/FORMAT/HANDLERS/MzMLHandler.h>
#include <OpenMS/KERNEL/MSExperiment.h>
#include <OpenMS/SYSTEM/File.h>
#include <xercesc/framework/MemBufInputSource.hpp>
#include <xercesc/sax2/Attributes.hpp>
#include <xercesc/sax2/DefaultHandler.hpp>
#include <xercesc/sax2/SAX2XMLReader.hpp>
#include <xercesc/sax2/XMLReaderFactory.hpp>
#include <xercesc/util/PlatformUtils.hpp>
#include <xercesc/util/XMLNetAccessor.hpp>
#include <xercesc/util/XMLString.hpp>

#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"

namespace prefilter {
namespace {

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

using BinaryData = OpenMS::Internal::MzMLHandlerHelper::BinaryData;

EncodedArray takeArray(BinaryData& array) {
  EncodedArray taken{.name = array.meta.getName(),
                     .base64 = std::move(array.base64),
                     .has_64_bits = array.precision == BinaryData::PRE_64,
                     .has_zlib = array.compression,
                     .numpress = static_cast<EncodedArray::Numpress>(array.np_compression),
                     .stated_length = array.size};
  if (array.data_type == BinaryData::DT_FLOAT) taken.type = EncodedArray::Type::kFloat;
  if (array.data_type == BinaryData::DT_INT) taken.type = EncodedArray::Type::kInteger;
  return taken;
}

/// Xerces's own way takes its lock, and so gets only what it may have to refuse.
int lengthIn(const XMLCh* attribute) {
  const std::optional<int> plain = toNumber<int>(toUtf8(attribute));
  return plain ? *plain : xercesc::XMLString::parseInt(attribute);
}

/// Passes Xerces's calls on. Its exceptions get through, where OpenMS would log line numbers of the
/// slice.
class XercesParser final : xercesc::DefaultHandler {
 public:
  XercesParser() {
    // This scanner skips a document type declaration, so no entity is ever loaded or expanded.
    reader_->setProperty(xercesc::XMLUni::fgXercesScannerName,
                         const_cast<XMLCh*>(xercesc::XMLUni::fgWFXMLScanner));
    reader_->setFeature(xercesc::XMLUni::fgSAX2CoreNameSpaces, false);
    reader_->setErrorHandler(this);
    reader_->setContentHandler(this);
  }

  void parse(const std::string& document, XmlListener& listener) {
    listener_ = &listener;
    try {
      reader_->parse(xercesc::MemBufInputSource(reinterpret_cast<const XMLByte*>(document.data()),
                                                document.size(), u"mzML"));
    } catch (const xercesc::SAXException& error) {
      throw BadMzML("its XML is damaged or cut short (" + toUtf8(error.getMessage()) + ")");
    } catch (const xercesc::XMLException& error) {
      throw BadMzML(toUtf8(error.getMessage()));
    } catch (const OpenMS::Exception::BaseException& error) {
      throw BadMzML(error.what());
    }
  }

  /// Of the element that the listener is being shown.
  [[nodiscard]] const xercesc::Attributes& attributes() const { return *attributes_; }

 private:
  void startElement(const XMLCh* /*uri*/, const XMLCh* /*local_name*/, const XMLCh* name,
                    const xercesc::Attributes& attributes) override {
    attributes_ = &attributes;
    shown_.resize(attributes.getLength());
    for (std::size_t i = 0; i < shown_.size(); ++i)
      shown_[i] = {attributes.getQName(i), attributes.getValue(i)};
    listener_->startElement(name, shown_);
  }
  void endElement(const XMLCh* /*uri*/, const XMLCh* /*local_name*/,
                  const XMLCh* /*name*/) override {
    listener_->endElement();
  }
  void characters(const XMLCh* text, XMLSize_t length) override {
    listener_->characters({text, length});
  }

  std::unique_ptr<xercesc::SAX2XMLReader> reader_{xercesc::XMLReaderFactory::createXMLReader()};
  XmlListener* listener_ = nullptr;
  const xercesc::Attributes* attributes_ = nullptr;
  std::vector<XmlAttribute> shown_;
};

/// What OpenMS's handler must be given, and has to outlive it.
struct HandlerArguments {
  OpenMS::PeakMap unused_experiment;
  OpenMS::ProgressLogger silent_logger;
};

// NOLINTNEXTLINE(misc-multiple-inheritance)
class OpenedHandler final : public MzMLCore, HandlerArguments, OpenMS::Internal::MzMLHandler {
 public:
  explicit OpenedHandler(bool reads_surveys)
      : MzMLHandler(unused_experiment, "", "1.1.0", silent_logger) {
    if (reads_surveys) options_.addMSLevel(1);
    options_.addMSLevel(2);
    spec_.setMSLevel(0);
    // It is shown neither that list nor any chromatogram.
    in_spectrum_list_ = true;
  }

  void parse(const std::string& document, const std::string& path, XmlListener& listener) override {
    // The handler would start a team of threads of its own at the end of each document.
    OpenMS::TOPPBase::setMaxNumberOfThreads(1);
    file_ = path;
    unused_experiment.reset();
    xerces_.parse(document, listener);
  }

  /// OpenMS's own call takes Xerces's lock for each tag and attribute. It gets only the root, and a
  /// spectrum that it will refuse for want of an attribute.
  void open(std::string_view element, XmlAttributes attributes) override {
    if (element == "spectrum") {
      const XMLCh* const length = valueOf(attributes, u"defaultArrayLength");
      if (length == nullptr || valueOf(attributes, u"id") == nullptr)
        startElement(u"", u"spectrum", u"spectrum", xerces_.attributes());
      spec_ = SpectrumType();
      spec_.setMSLevel(0);
      default_array_length_ = lengthIn(length);
    } else if (element == "binaryDataArray") {
      const XMLCh* const length = valueOf(attributes, u"arrayLength");
      bin_data_.emplace_back().size = length == nullptr ? default_array_length_ : lengthIn(length);
    } else if (element == "mzML") {
      startElement(u"", u"mzML", u"mzML", xerces_.attributes());
    }
  }
  void close(std::string_view element) override {
    if (element == "spectrum") {
      skip_spectrum_ = rt_set_ = false;
      spec_.setMSLevel(0);
      bin_data_.clear();
    } else if (element == "mzML") {
      endElement(u"", u"mzML", u"mzML");
    }
  }
  void readText(std::u16string_view text) override {
    bin_data_.back().base64.append(text.begin(), text.end());
  }

  void beginSelectedIon() override {
    spec_.getPrecursors().emplace_back();
    selected_ion_count_ = 1;
  }

  void readTerm(std::string_view holder, int id, const std::string& value) override {
    const auto& [accession, name] = termNumbered(id);
    if (holder == "binaryDataArray") {
      OpenMS::Internal::MzMLHandlerHelper::handleBinaryDataArrayCVParam(bin_data_, accession, value,
                                                                        name, "");
    } else {
      handleCVParam_("", std::string(holder), accession, name, value, "");
    }
  }

  [[nodiscard]] bool skipsSpectrum() const override { return skip_spectrum_; }
  bool skipIfSurvey() override { return skip_spectrum_ = spec_.getMSLevel() == 1; }

  CoreSpectrum takeSpectrum() override {
    if (skip_spectrum_ || spec_.getMSLevel() == 0) return {};
    CoreSpectrum taken{
        .ms_level = static_cast<int>(spec_.getMSLevel()),
        .is_profile = spec_.getType(false) == OpenMS::SpectrumSettings::SpectrumType::PROFILE,
        .stated_length = default_array_length_};
    if (rt_set_) taken.start_time = spec_.getRT();
    for (const OpenMS::Precursor& ion : spec_.getPrecursors()) {
      taken.selected_ions.push_back(
          {ion.getMZ(), chargesOf(ion.getCharge(), ion.getPossibleChargeStates())});
    }
    for (auto& array : bin_data_) taken.arrays.push_back(takeArray(array));
    return taken;
  }

 private:
  /// Its accession and its name. Only a dozen are ever asked for, and the vocabulary has thousands.
  const std::pair<OpenMS::String, OpenMS::String>& termNumbered(int id) {
    auto& term = terms_[id];
    if (term.first.empty()) term = {concat("MS:", id), cv_.getTerm(concat("MS:", id)).name};
    return term;
  }

  XercesParser xerces_;
  std::map<int, std::pair<OpenMS::String, OpenMS::String>> terms_;
};

}  // namespace

void startXmlPlatform() {
  static std::once_flag started;
  std::call_once(started, [] {
    xercesc::XMLPlatformUtils::Initialize();
    delete xercesc::XMLPlatformUtils::fgNetAccessor;
    xercesc::XMLPlatformUtils::fgNetAccessor = nullptr;
    makeRoomForExceptionTexts();
  });
}

std::unique_ptr<MzMLCore> makeOpenMsCore(bool reads_surveys) {
  startXmlPlatform();
  // OpenMS looks for its data on first use, with no lock.
  static std::once_flag found;
  std::call_once(found, [] { OpenMS::File::getOpenMSDataPath(); });
  return std::make_unique<OpenedHandler>(reads_surveys);
}

}  // namespace prefilter
