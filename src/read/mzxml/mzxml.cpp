#include "read/mzxml/mzxml.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "read/limits.h"
#include "read/mzml/mzml_arrays.h"

namespace prefilter {
namespace {

constexpr std::string_view kXmlSpaces = " \t\r\n";
constexpr std::size_t kAbsent = std::string_view::npos;

/// Where the next element starts that has `start`, such as "<scan", as its whole name.
std::size_t findElement(std::string_view text, std::string_view start, std::size_t from = 0) {
  for (std::size_t at = text.find(start, from); at != kAbsent; at = text.find(start, at + 1)) {
    if (text.substr(at + start.size(), 1).find_first_of(" \t\r\n/>") == 0) return at;
  }
  return kAbsent;
}

/// A start tag and the text after it. Both stay escaped, as the mzML needs them.
class MzXmlElement {
 public:
  explicit MzXmlElement(std::string_view from_start) {
    std::string_view rest = from_start.substr(from_start.find_first_of(" \t\r\n/>"));
    for (std::size_t sign = 0; (sign = rest.find_first_of("=>")) != kAbsent && rest[sign] == '=';) {
      const std::size_t open = rest.find_first_of("\"'", sign);
      const std::size_t close = open == kAbsent ? open : rest.find(rest[open], open + 1);
      if (close == kAbsent) throw BadMzML("its XML is damaged");
      attributes_.emplace_back(stripped(rest.substr(0, sign)),
                               rest.substr(open + 1, close - open - 1));
      rest.remove_prefix(close + 1);
    }
    rest.remove_prefix(std::min(rest.find('>'), rest.size() - 1) + 1);
    text_ = stripped(rest.substr(0, rest.find('<')));
  }

  /// Empty if it has no such attribute.
  std::string_view operator[](std::string_view name) const {
    const auto found = std::ranges::find(attributes_, name, &Attribute::first);
    return found == attributes_.end() ? "" : found->second;
  }
  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  using Attribute = std::pair<std::string_view, std::string_view>;

  static std::string_view stripped(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(kXmlSpaces), text.size()));
    return text.substr(0, text.find_last_not_of(kXmlSpaces) + 1);
  }

  std::vector<Attribute> attributes_;
  std::string_view text_;
};

std::string psiTerm(int id, std::string_view value = {}) {
  return concat("<cvParam accession=\"MS:", id, R"(" name="" value=")", value, "\"/>");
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

std::string precursorElement(const MzXmlElement& precursor) {
  constexpr std::array<std::pair<std::string_view, int>, 6> kActivations{{{"CID", 1000133},
                                                                          {"HCD", 1000422},
                                                                          {"ETD", 1000598},
                                                                          {"ECD", 1000250},
                                                                          {"SA", 1000133},
                                                                          {"UVPD", 1003246}}};
  std::string xml = "<precursor><isolationWindow>";
  if (const std::optional<double> width = toNumber(precursor["windowWideness"]))
    append(xml, psiTerm(1000828, concat(*width / 2)), psiTerm(1000829, concat(*width / 2)));
  append(xml, "</isolationWindow><selectedIonList><selectedIon>",
         termIfStated(1000744, precursor.text()),
         termIfStated(1000041, precursor["precursorCharge"]));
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

MzXmlPeaks peaksOf(const MzXmlElement& peaks, const MzMLLibraries& libraries) {
  const auto isAmong = [&](std::string_view name, std::initializer_list<std::string_view> known) {
    return peaks[name].empty() || std::ranges::count(known, peaks[name]) > 0;
  };
  if (!isAmong("contentType", {"m/z-int"}) || !isAmong("pairOrder", {"m/z-int"}) ||
      !isAmong("byteOrder", {"network"}) || !isAmong("precision", {"32", "64"}) ||
      !isAmong("compressionType", {"none", "zlib"}))
    throw BadMzML("its peaks are encoded in a rare way; convert it to mzML with msconvert");
  const std::vector<double> numbers = decodeNumbers({.name = {},
                                                     .base64 = std::string(peaks.text()),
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

/// `text` reaches to the next scan. Returns the number of peaks.
std::size_t appendSpectrum(std::string& xml, const MzXmlElement& scan, std::string_view text,
                           const MzMLLibraries& libraries) {
  const std::size_t peaks_at = findElement(text, "<peaks");
  const MzXmlPeaks peaks =
      peaks_at == kAbsent ? MzXmlPeaks() : peaksOf(MzXmlElement(text.substr(peaks_at)), libraries);
  const std::size_t count = peaks.mz.size();
  append(xml, "<spectrum id=\"scan=", scan["num"], "\" defaultArrayLength=\"",
         toNumber<int>(scan["peaksCount"]).value_or(0), "\">",
         termIfStated(1000511, scan["msLevel"]), scan["polarity"] == "-" ? psiTerm(1000129) : "",
         scan["centroided"] == "0" && peaks.lookLikeProfile(libraries) ? psiTerm(1000128) : "",
         "<scanList><scan>", startTimeTerm(scan["retentionTime"]),
         termIfStated(1000512, scan["filterLine"]),
         termIfStated(1001581, scan["compensationVoltage"]), "</scan></scanList><precursorList>");
  for (std::size_t at = 0; (at = findElement(text, "<precursorMz", at + 1)) < peaks_at;)
    xml += precursorElement(MzXmlElement(text.substr(at)));
  append(xml, "</precursorList><binaryDataArrayList>", arrayElement(1000514, peaks.mz),
         arrayElement(1000515, peaks.intensities), "</binaryDataArrayList></spectrum>\n");
  return count;
}

}  // namespace

void MzXmlSlicer::next(Slice& slice) {
  constexpr std::string_view kEndOfRun = "</msRun>";
  slice.format = SpectraFormat::kMzXml;
  std::string& text = slice.text = std::exchange(rest_, {});
  for (;;) {
    const std::size_t size = text.size();
    if (size > kMostSpectrumMebibytes << 20) {
      throw CorruptInput(file_.path(), concat("no mzXML scan ends within the limit of ",
                                              kMostSpectrumMebibytes, " MiB of text"));
    }
    file_.appendNext(text);
    if (text.size() == size) throw CorruptInput(file_.path(), "it is cut short, or not UTF-8");
    const std::size_t searched = std::max(size, kEndOfRun.size() + 1) - kEndOfRun.size();
    if (const std::size_t end = text.find(kEndOfRun, searched); end != kAbsent) {
      text.resize(end);
      break;
    }
    std::size_t last = kAbsent;
    for (std::size_t at = searched; (at = findElement(text, "<scan", at)) != kAbsent;) last = at++;
    if (last == kAbsent) continue;
    rest_ = text.substr(last);
    text.resize(last);
    return;
  }
  // A packed file has its checksum at the end.
  do {
    rest_.clear();
    file_.appendNext(rest_);
  } while (!rest_.empty());
  at_end_ = true;
}

std::string mzXmlAsMzMl(std::string_view slice, const std::string& path,
                        const MzMLLibraries& libraries) {
  // Any bytes are valid in this encoding.
  std::string xml =
      R"(<?xml version="1.0" encoding="ISO-8859-1"?><mzML version="1.1.0"><run><spectrumList>)";
  std::string place;
  std::size_t peaks = 0;
  try {
    for (std::size_t at = findElement(slice, "<scan"); at != kAbsent;) {
      const std::size_t begin = std::exchange(at, findElement(slice, "<scan", at + 1));
      const std::string_view text = slice.substr(begin, at - begin);
      const MzXmlElement scan(text);
      place = concat(", at or after scan ", toNumber<int>(scan["num"]).value_or(0));
      peaks += appendSpectrum(xml, scan, text, libraries);
      if (peaks > kMostPeaksPerSpectrum + kMostPeaksPerByte * slice.size()) {
        throw BadMzML(concat("its arrays unpack to more than the limit of ", kMostPeaksPerByte,
                             " peaks for each byte"));
      }
    }
  } catch (const BadMzML& error) {
    throw CorruptInput(path, error.what() + place);
  }
  return xml + "</spectrumList></run></mzML>";
}

}  // namespace prefilter
