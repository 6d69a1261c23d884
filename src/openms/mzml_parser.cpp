#include "openms/mzml_parser.h"

#include <OpenMS/APPLICATIONS/TOPPBase.h>
#include <OpenMS/FORMAT/HANDLERS/MzMLHandler.h>
#include <OpenMS/KERNEL/MSExperiment.h>
#include <OpenMS/TRANSFORMATIONS/RAW2PEAK/PeakPickerHiRes.h>

#include <QString>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mutex>
#include <string_view>
#include <xercesc/framework/MemBufInputSource.hpp>
#include <xercesc/sax2/SAX2XMLReader.hpp>
#include <xercesc/sax2/XMLReaderFactory.hpp>

#include "common/errors.h"
#include "openms/precursor_terms.h"
#include "openms/progress_lock.h"
#include "openms/xml_platform.h"

namespace prefilter {
namespace {

using XmlText = std::basic_string_view<XMLCh>;

constexpr double kAbsurdMz = 1e9;
constexpr XmlText kChargeTerm = u"MS:1000041";
// The terms that a search needs from a spectrum, outside its arrays.
constexpr std::array<XmlText, 9> kNeededTerms{
    u"MS:1000511",  // ms level
    u"MS:1000127",  // centroid spectrum
    u"MS:1000128",  // profile spectrum
    u"MS:1000016",  // scan start time
    u"MS:1000826",  // elution time
    u"MS:1000827",  // isolation window target m/z
    u"MS:1000744",  // selected ion m/z
    kChargeTerm,
    u"MS:1000633",  // possible charge state
};

class Handler : public OpenMS::Internal::MzMLHandler {
 public:
  Handler(OpenMS::PeakMap& spectra, const OpenMS::ProgressLogger& logger)
      : MzMLHandler(spectra, "", "1.1.0", logger) {
    OpenMS::PeakFileOptions options;
    options.addMSLevel(2);
    // cleanPeaks() sorts, once it has dropped the values that cannot be compared.
    options.setSortSpectraByMZ(false);
    setOptions(options);
  }

  void beginDocument(const std::string& path) {
    file_ = path;
    spectra_of_any_level = 0;
    is_mzml = false;
    last_native_id.clear();
    stated_lengths.clear();
    precursor_terms.clear();
  }

  void startElement(const XMLCh* const uri, const XMLCh* const local_name, const XMLCh* const name,
                    const xercesc::Attributes& attributes) override {
    const XmlText tag = name;
    if (tag == u"spectrum") terms_ = {};
    if (tag == u"precursor") terms_.beginPrecursor();
    if (tag == u"cvParam" && ignored_depth_ == 0 && in_spectrum_list_ && !skip_spectrum_) {
      const XMLCh* const accession = attributes.getValue(u"accession");
      const XMLCh* const value = attributes.getValue(u"value");
      if (accession != nullptr) terms_.read(accession, value == nullptr ? u"" : value);
    }
    if (ignored_depth_ > 0 || isIgnored(tag, attributes)) {
      ++ignored_depth_;
      return;
    }
    const std::unique_lock lock = lockIfProgressIsLogged(tag);
    MzMLHandler::startElement(uri, local_name, name, attributes);
    if (tag == u"cvParam" && !spec_.getPrecursors().empty()) readDecimalCharge(attributes);
    is_mzml = is_mzml || tag == u"mzML";
    if (tag == u"spectrum") {
      ++spectra_of_any_level;
      last_native_id = spec_.getNativeID();
    }
  }

  void endElement(const XMLCh* const uri, const XMLCh* const local_name,
                  const XMLCh* const name) override {
    if (ignored_depth_ > 0) {
      --ignored_depth_;
      return;
    }
    const std::unique_lock lock = lockIfProgressIsLogged(name);
    if (XmlText(name) == u"spectrum" && !skip_spectrum_) {
      stated_lengths.push_back(default_array_length_);
      precursor_terms.push_back(terms_);
    }
    MzMLHandler::endElement(uri, local_name, name);
  }

  void characters(const XMLCh* const text, const XMLSize_t length) override {
    if (ignored_depth_ == 0) MzMLHandler::characters(text, length);
  }

  std::size_t spectra_of_any_level = 0;
  bool is_mzml = false;
  std::string last_native_id;
  /// One for each spectrum that OpenMS keeps.
  std::vector<std::size_t> stated_lengths;
  std::vector<PrecursorTerms> precursor_terms;

 private:
  /// OpenMS is not shown what the search would throw away: storing that takes much of its time,
  /// and a global lock.
  [[nodiscard]] bool isIgnored(XmlText tag, const xercesc::Attributes& attributes) const {
    if (!in_spectrum_list_) return tag == u"chromatogramList" || tag == u"indexList";
    if (skip_spectrum_) return true;
    if (tag == u"userParam" || tag == u"scanWindowList" || tag == u"productList") return true;
    if (tag != u"cvParam" || open_tags_.back() == "binaryDataArray") return false;
    const XMLCh* const accession = attributes.getValue(u"accession");
    return accession != nullptr && std::ranges::count(kNeededTerms, XmlText(accession)) == 0;
  }

  /// Some writers state a charge as "2.0", which OpenMS drops.
  void readDecimalCharge(const xercesc::Attributes& attributes) {
    OpenMS::Precursor& precursor = spec_.getPrecursors().back();
    const XMLCh* const value = attributes.getValue(u"value");
    if (precursor.getCharge() != 0 || value == nullptr ||
        XmlText(attributes.getValue(u"accession")) != kChargeTerm)
      return;
    const double charge = QString::fromUtf16(value).toDouble();
    if (charge == std::trunc(charge) && std::abs(charge) <= std::numeric_limits<int>::max())
      precursor.setCharge(static_cast<int>(charge));
  }

  static std::unique_lock<std::mutex> lockIfProgressIsLogged(XmlText tag) {
    return tag == u"spectrumList" ? lockProgressLoggers() : std::unique_lock<std::mutex>();
  }

  std::size_t ignored_depth_ = 0;
  PrecursorTerms terms_;
};

void setPrecursor(const OpenMS::Precursor& precursor, Spectrum& spectrum) {
  double mz = precursor.getMZ();
  // Where OpenMS keeps the window's target when a selected ion overrides it, even with 0.
  if (const char* const target = "isolation window target m/z";
      mz <= 0 && precursor.metaValueExists(target)) {
    mz = precursor.getMetaValue(target);
  }
  spectrum.precursor_mz = mz > 0 && mz < kAbsurdMz ? mz : 0;

  spectrum.charges = precursor.getCharge() > 0 ? std::vector{precursor.getCharge()}
                                               : precursor.getPossibleChargeStates();
  std::erase_if(spectrum.charges, [](int charge) { return charge <= 0; });
  std::ranges::sort(spectrum.charges);
}

Spectrum convert(const OpenMS::MSSpectrum& source) {
  Spectrum spectrum;
  spectrum.native_id = source.getNativeID();
  if (std::isfinite(source.getRT())) spectrum.retention_time = source.getRT();
  if (!source.getPrecursors().empty()) setPrecursor(source.getPrecursors().front(), spectrum);
  spectrum.peaks.reserve(source.size());
  for (const auto& peak : source) spectrum.peaks.push_back({peak.getMZ(), peak.getIntensity()});
  return spectrum;
}

}  // namespace

struct MzMLParser::State {
  OpenMS::ProgressLogger silent_logger;
  OpenMS::PeakMap experiment;
  Handler handler{experiment, silent_logger};
  /// Throws Xerces's own exception, where OpenMS would log line numbers of the slice.
  xercesc::DefaultHandler error_handler;
  std::unique_ptr<xercesc::SAX2XMLReader> reader{xercesc::XMLReaderFactory::createXMLReader()};
  OpenMS::PeakPickerHiRes picker;

  [[noreturn]] void fail(const std::string& path, const std::string& cause) const {
    const std::string& id = handler.last_native_id;
    throw CorruptInput(path, cause + (id.empty() ? "" : ", at or after spectrum '" + id + "'"));
  }

  void parseXml(const std::string& document, const std::string& path) {
    handler.beginDocument(path);
    try {
      reader->parse(xercesc::MemBufInputSource(reinterpret_cast<const XMLByte*>(document.data()),
                                               document.size(), u"mzML"));
    } catch (const xercesc::SAXException& error) {
      fail(path, "its XML is damaged or cut short (" + toUtf8(error.getMessage()) + ")");
    } catch (const xercesc::XMLException& error) {
      fail(path, toUtf8(error.getMessage()));
    } catch (const OpenMS::Exception::BaseException& error) {
      fail(path, error.what());
    }
    if (!handler.is_mzml) fail(path, "it is not mzML");
  }

  void centroid(OpenMS::MSSpectrum& spectrum) const {
    const auto is_broken = [](const OpenMS::Peak1D& peak) {
      return !std::isfinite(peak.getMZ()) || !std::isfinite(peak.getIntensity());
    };
    spectrum.getFloatDataArrays().clear();
    spectrum.getIntegerDataArrays().clear();
    spectrum.getStringDataArrays().clear();
    spectrum.erase(std::ranges::remove_if(spectrum, is_broken).begin(), spectrum.end());
    spectrum.sortByPosition();
    OpenMS::MSSpectrum picked;
    picker.pick(spectrum, picked);
    spectrum = std::move(picked);
  }
};

MzMLParser::MzMLParser() {
  startXmlPlatform();
  state_ = std::make_unique<State>();
  xercesc::SAX2XMLReader& reader = *state_->reader;
  // This scanner skips a document type declaration, so no entity is ever loaded or expanded.
  reader.setProperty(xercesc::XMLUni::fgXercesScannerName,
                     const_cast<XMLCh*>(xercesc::XMLUni::fgWFXMLScanner));
  reader.setFeature(xercesc::XMLUni::fgSAX2CoreNameSpaces, false);
  reader.setContentHandler(&state_->handler);
  reader.setErrorHandler(&state_->error_handler);
}

MzMLParser::~MzMLParser() = default;

ParsedSpectra MzMLParser::parse(const std::string& document, const std::string& path) {
  // The handler would start a team of threads of its own to decode the arrays.
  OpenMS::TOPPBase::setMaxNumberOfThreads(1);
  state_->parseXml(document, path);

  ParsedSpectra parsed;
  for (std::size_t i = 0; i < state_->experiment.size(); ++i) {
    OpenMS::MSSpectrum& spectrum = state_->experiment[i];
    if (spectrum.getMSLevel() != 2) continue;
    if (spectrum.size() != state_->handler.stated_lengths.at(i)) ++parsed.with_wrong_length;
    if (spectrum.getType(false) == OpenMS::SpectrumSettings::PROFILE) {
      state_->centroid(spectrum);
      ++parsed.centroided;
    }
    state_->handler.precursor_terms.at(i).addTo(parsed.spectra.emplace_back(convert(spectrum)));
  }
  parsed.other_ms_levels = state_->handler.spectra_of_any_level - parsed.spectra.size();
  state_->experiment.reset();
  return parsed;
}

}  // namespace prefilter
