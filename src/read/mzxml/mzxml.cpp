#include "read/mzxml/mzxml.h"

#include <algorithm>
#include <array>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "base/unicode.h"
#include "read/limits.h"
#include "read/mzml/mzml_arrays.h"
#include "read/mzml/xml_scanner.h"

namespace prefilter {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;
constexpr std::string_view kScanStart = "<scan";
constexpr std::string_view kRunStart = "<msRun";
constexpr std::string_view kRunEnd = "</msRun>";
constexpr const char* kSeveralRuns = "it holds more than one mzXML run";

/// Those outside comments.
std::vector<std::size_t> startsOfScans(std::string_view text) {
  std::vector<std::size_t> starts;
  for (const std::string_view stretch : outsideComments(text)) {
    for (std::size_t at = 0; (at = stretch.find(kScanStart, at)) != kAbsent; ++at) {
      if (stretch.substr(at + kScanStart.size(), 1).find_first_of(" \t\r\n/>") == 0)
        starts.push_back(stretch.data() - text.data() + at);
    }
  }
  return starts;
}

/// Attributes that outlast the listener's call.
class KeptAttributes {
 public:
  explicit KeptAttributes(XmlAttributes attributes) {
    for (const auto& [name, value] : attributes) values_.emplace(toUtf8(name), toUtf8(value));
  }

  /// Empty if there is no such attribute.
  std::string_view operator[](std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::string_view() : found->second;
  }

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

std::string asAttributeValue(std::string_view text) {
  std::string value;
  for (const char c : text) {
    c == '&' || c == '<' || c == '"' ? append(value, "&#", int{c}, ';') : value.push_back(c);
  }
  return value;
}

std::string psiTerm(int id, std::string_view value = {}) {
  return concat("<cvParam accession=\"MS:", id, R"(" name="" value=")", asAttributeValue(value),
                "\"/>");
}

std::string termIfStated(int id, std::string_view value) {
  return value.empty() ? "" : psiTerm(id, value);
}

/// From a duration such as PT1M30.5S.
std::string startTimeTerm(std::string_view duration) {
  if (duration.empty()) return "";
  std::string_view rest = duration.substr(duration.find('T') + 1);
  double seconds = 0;
  for (const auto& [unit, factor] : {std::pair{'H', 3600}, {'M', 60}, {'S', 1}}) {
    const std::size_t end = rest.find(unit);
    const std::optional<double> number = toNumber(rest.substr(0, end));
    if (end == kAbsent || !number) continue;
    seconds += *number * factor;
    rest.remove_prefix(end + 1);
  }
  if (!rest.empty()) throw BadMzML("a retentionTime is no duration, such as PT90.5S");
  return psiTerm(1000016, concat(duration.starts_with('-') ? -seconds : seconds));
}

std::string precursorElement(const KeptAttributes& precursor, std::string mz) {
  constexpr std::array<std::pair<std::string_view, int>, 6> kActivations{{{"CID", 1000133},
                                                                          {"HCD", 1000422},
                                                                          {"ETD", 1000598},
                                                                          {"ECD", 1000250},
                                                                          {"SA", 1000133},
                                                                          {"UVPD", 1003246}}};
  std::ranges::replace_if(
      mz, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  std::string xml = "<precursor><isolationWindow>";
  if (const std::optional<double> width = toNumber(precursor["windowWideness"]))
    append(xml, psiTerm(1000828, concat(*width / 2)), psiTerm(1000829, concat(*width / 2)));
  append(xml, "</isolationWindow><selectedIonList><selectedIon>",
         termIfStated(1000744, trimmed(mz)), termIfStated(1000041, precursor["precursorCharge"]));
  for (const auto charge : std::views::split(precursor["possibleCharges"], ','))
    xml += termIfStated(1000633, {charge.begin(), charge.end()});
  xml += "</selectedIon></selectedIonList><activation>";
  for (const auto& [name, id] : kActivations) {
    if (containsIgnoringCase(precursor["activationMethod"], name)) xml += psiTerm(id);
  }
  return xml + "</activation></precursor>";
}

struct MzXmlPeaks {
  std::vector<double> mz;
  std::vector<double> intensities;

  /// Many writers say "not centroided" of any spectrum.
  [[nodiscard]] bool lookLikeProfile(const MzMLLibraries& libraries) const {
    std::vector<Peak> points(mz.size());
    for (std::size_t i = 0; i < mz.size(); ++i) points[i] = {mz[i], toIntensity(intensities[i])};
    return libraries.looksLikeProfile(points);
  }
};

MzXmlPeaks peaksOf(const KeptAttributes& peaks, std::string base64,
                   const MzMLLibraries& libraries) {
  const auto isAmong = [&](std::string_view name, std::initializer_list<std::string_view> known) {
    return peaks[name].empty() || std::ranges::count(known, peaks[name]) > 0;
  };
  if (!isAmong("contentType", {"m/z-int"}) || !isAmong("pairOrder", {"m/z-int"}) ||
      !isAmong("byteOrder", {"network"}) || !isAmong("precision", {"32", "64"}) ||
      !isAmong("compressionType", {"none", "zlib"}))
    throw BadMzML("its peaks are encoded in a rare way; convert it to mzML with msconvert");
  const std::vector<double> numbers = decodeNumbers({.name = {},
                                                     .base64 = std::move(base64),
                                                     .type = EncodedArray::Type::kFloat,
                                                     .has_64_bits = peaks["precision"] == "64",
                                                     .has_zlib = peaks["compressionType"] == "zlib",
                                                     .is_big_endian = true},
                                                    libraries);
  if (numbers.size() % 2 != 0) throw BadMzML("an m/z has no intensity");
  MzXmlPeaks pairs;
  for (std::size_t i = 0; i < numbers.size(); ++i)
    (i % 2 == 0 ? pairs.mz : pairs.intensities).push_back(numbers[i]);
  return pairs;
}

std::string arrayElement(int kind, const std::vector<double>& numbers) {
  const std::string base64 =
      toBase64({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
  return concat("<binaryDataArray>", psiTerm(kind), psiTerm(1000523), psiTerm(1000576), "<binary>",
                base64, "</binary></binaryDataArray>");
}

/// A scan ends where the next begins, since those within it come after its own peaks.
class ScanRestater final : public XmlListener {
 public:
  ScanRestater(std::size_t slice_bytes, const MzMLLibraries& libraries)
      : peaks_left_(kMostPeaksPerSpectrum + kMostPeaksPerByte * slice_bytes),
        libraries_(libraries) {}

  void startElement(std::u16string_view name, XmlAttributes attributes) override {
    requireClosed();
    if (name == u"msRun") throw BadMzML(kSeveralRuns);
    text_.clear();
    if (name == u"scan") {
      finishScan();
      number_ = toNumber<int>(scan_.emplace(attributes)["num"]).value_or(0);
    } else if (!peaks_ && (name == u"peaks" || name == u"precursorMz")) {
      open_.emplace(attributes);
      is_in_peaks_ = name == u"peaks";
    }
  }

  void characters(std::u16string_view text) override {
    if (open_) text_ += toUtf8(text);
  }

  void endElement() override {
    if (!open_) return;
    if (is_in_peaks_) {
      peaks_ = peaksOf(*open_, std::exchange(text_, {}), libraries_);
    } else {
      precursors_ += precursorElement(*open_, text_);
    }
    open_.reset();
  }

  std::string takeDocument() {
    requireClosed();
    finishScan();
    return std::move(xml_) + "</spectrumList></run></mzML>";
  }

  /// To follow a message.
  [[nodiscard]] std::string place() const {
    return scan_ ? concat(", at or after scan ", number_) : "";
  }

 private:
  void requireClosed() const {
    if (open_) throw BadMzML("its XML is damaged (peaks or a precursor do not end)");
  }

  void finishScan() {
    if (!scan_) return;
    const KeptAttributes& scan = *scan_;
    const MzXmlPeaks peaks = std::exchange(peaks_, {}).value_or(MzXmlPeaks());
    if (peaks.mz.size() > peaks_left_) {
      throw BadMzML(concat("its arrays unpack to more than the limit of ", kMostPeaksPerByte,
                           " peaks for each byte"));
    }
    peaks_left_ -= peaks.mz.size();
    append(xml_, "<spectrum id=\"scan=", asAttributeValue(scan["num"]), "\" defaultArrayLength=\"",
           toNumber<int>(scan["peaksCount"]).value_or(0), "\">",
           termIfStated(1000511, scan["msLevel"]), scan["polarity"] == "-" ? psiTerm(1000129) : "",
           scan["centroided"] == "0" && peaks.lookLikeProfile(libraries_) ? psiTerm(1000128) : "",
           "<scanList><scan>", startTimeTerm(scan["retentionTime"]),
           termIfStated(1000512, scan["filterLine"]),
           termIfStated(1001581, scan["compensationVoltage"]), "</scan></scanList><precursorList>",
           std::exchange(precursors_, {}), "</precursorList><binaryDataArrayList>",
           arrayElement(1000514, peaks.mz), arrayElement(1000515, peaks.intensities),
           "</binaryDataArrayList></spectrum>\n");
  }

  std::size_t peaks_left_;
  const MzMLLibraries& libraries_;
  std::string xml_ = R"(<mzML version="1.1.0"><run><spectrumList>)";

  std::optional<KeptAttributes> scan_;
  int number_ = 0;
  std::string precursors_;
  std::optional<MzXmlPeaks> peaks_;

  /// The precursor or the peaks that `text_` belongs to.
  std::optional<KeptAttributes> open_;
  bool is_in_peaks_ = false;
  std::string text_;
};

}  // namespace

/// To the very end, where a packed file has its checksum.
void MzXmlSlicer::skipTrailer(std::string text) {
  std::size_t kept = 0;
  do {
    if (text.find(kRunStart) != kAbsent || text.find(kRunEnd) != kAbsent)
      throw CorruptInput(file_.path(), kSeveralRuns);
    text.erase(0, text.size() - std::min(text.size(), kRunEnd.size()));
    kept = text.size();
    file_.appendNext(text);
  } while (text.size() > kept);
}

void MzXmlSlicer::next(Slice& slice) {
  slice.format = SpectraFormat::kMzXml;
  std::string& text = slice.text = std::exchange(rest_, {});
  for (;;) {
    const std::size_t size = text.size();
    if (size > kMostSpectrumMebibytes << 20) {
      throw CorruptInput(file_.path(), concat("no mzXML scan ends within the limit of ",
                                              kMostSpectrumMebibytes, " MiB of text"));
    }
    file_.appendNext(text);
    if (text.size() == size) throw CorruptInput(file_.path(), "it is cut short");
    if (const std::size_t end = endOfLast(kRunEnd, text, size); end != kAbsent) {
      skipTrailer(text.substr(end));
      text.resize(end - kRunEnd.size());
      at_end_ = true;
      return;
    }
    if (endOfLast(kScanStart, text, size) == kAbsent) continue;
    const std::vector<std::size_t> starts = startsOfScans(text);
    if (starts.empty() || starts.back() == 0) continue;
    rest_ = text.substr(starts.back());
    text.resize(starts.back());
    return;
  }
}

std::string mzXmlAsMzMl(std::string_view slice, const std::string& path,
                        const MzMLLibraries& libraries) {
  ScanRestater restater(slice.size(), libraries);
  try {
    // The header, which no search reads, may be malformed and in any encoding.
    if (const std::vector<std::size_t> starts = startsOfScans(slice); !starts.empty())
      scanXmlPart(fromUtf8OrLatin1(slice.substr(starts.front())), restater);
    return restater.takeDocument();
  } catch (const BadMzML& error) {
    throw CorruptInput(path, error.what() + restater.place());
  }
}

}  // namespace prefilter
