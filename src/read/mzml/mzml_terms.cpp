#include "read/mzml/mzml_terms.h"

#include <array>
#include <cmath>
#include <span>
#include <tuple>

#include "base/text.h"
#include "base/unicode.h"
#include "read/limits.h"
#include "read/packed/unpacker.h"

namespace prefilter {
namespace {

struct Unit {
  std::string_view accession;
  std::string_view name;
  double factor;
};

constexpr std::array<Unit, 10> kTimeUnits{{
    {"UO:0000010", "second", 1},
    {"UO:0000031", "minute", 60},
    {"UO:0000028", "millisecond", 1e-3},
    {"UO:0000029", "microsecond", 1e-6},
    {"UO:0000150", "nanosecond", 1e-9},
    {"UO:0000030", "picosecond", 1e-12},
    {"UO:0000032", "hour", 3600},
    {"UO:0000033", "day", 86'400},
    {"MS:1000038", "minute", 60},  // obsolete
    {"MS:1000039", "second", 1},   // obsolete
}};
constexpr std::array<Unit, 3> kVoltageUnits{{
    {"UO:0000218", "volt", 1},
    {"UO:0000247", "millivolt", 1e-3},
    {"UO:0000248", "kilovolt", 1e3},
}};
constexpr std::array<Unit, 1> kInverseMobilityUnits{{
    {"MS:1002814", "volt-second per square centimeter", 1},
}};

std::string quote(const char16_t* text) {
  return concat('\'', toUtf8(text).substr(0, kMostQuotedBytes), '\'');
}

/// The accession decides. Some writers give only the name.
double factorOf(const CvTerm& term, std::span<const Unit> units, double usual) {
  const bool has_accession = *term.unit != 0;
  const std::string stated = toUtf8(has_accession ? term.unit : term.unit_name);
  if (stated.empty()) return usual;
  const auto unit = std::ranges::find_if(units, [&](const Unit& known) {
    return has_accession ? stated == known.accession
                         : equalIgnoringCase(stated, known.name) ||
                               equalIgnoringCase(stated, concat(known.name, 's'));
  });
  if (unit != units.end()) return unit->factor;
  throw BadMzML(
      concat("the term ", term.quoted(), " has the unit ", stated.substr(0, kMostQuotedBytes),
             has_accession && *term.unit_name != 0 ? concat(", ", quote(term.unit_name)) : "",
             ", which is not known for it"));
}

template <typename Number>
std::optional<Number> numberOf(const CvTerm& term, std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (const std::optional<Number> number = toNumber<Number>(text)) return number;
  throw BadMzML(concat("the term ", term.accession(), " is ", quote(term.value), ", but needs ",
                       kSpellingOf<Number>));
}

void setOnce(std::optional<double>& target, std::optional<double> value, double factor) {
  if (!target && value && std::isfinite(*value * factor)) target = *value * factor;
}

}  // namespace

int CvTerm::idOf(std::u16string_view accession) {
  if (accession.size() != std::string_view("MS:1000511").size() || !accession.starts_with(u"MS:"))
    return 0;
  int number = 0;
  for (const char16_t digit : accession.substr(3)) {
    if (digit < '0' || digit > '9') return 0;
    number = 10 * number + (digit - '0');
  }
  return number;
}

std::string CvTerm::accession() const { return concat("MS:", id); }

std::string CvTerm::quoted() const {
  return *name == 0 ? accession()
                    : concat(accession(), " (", toUtf8(name).substr(0, 2 * kMostQuotedBytes), ')');
}

std::optional<double> CvTerm::real() const {
  return numberOf<double>(*this, trimmed(toUtf8(value)));
}

std::optional<int> CvTerm::whole() const {
  const std::string text(trimmed(toUtf8(value)));
  // Some writers state a charge as "2.0".
  const std::size_t last = text.find_last_not_of('0');
  return numberOf<int>(
      *this, last != std::string::npos && text[last] == '.' ? text.substr(0, last) : text);
}

double CvTerm::secondsPerUnit(double usual) const { return factorOf(*this, kTimeUnits, usual); }

void readMobility(const CvTerm& term, Precursor& precursor) {
  constexpr double kMillisecond = 1e-3;
  switch (term.id) {
    case 1002815:  // inverse reduced ion mobility
    case 1002814:  // its unit, which tdf2mzml writes in its place
      setOnce(precursor.inverse_mobility, term.real(), factorOf(term, kInverseMobilityUnits, 1));
      break;
    case 1002476:  // ion mobility drift time
    case 1001967:  // product ion drift time, obsolete
      setOnce(precursor.drift_time, term.real(), term.secondsPerUnit(kMillisecond) / kMillisecond);
      break;
    case 1001581:  // FAIMS compensation voltage
      setOnce(precursor.faims_voltage, term.real(), factorOf(term, kVoltageUnits, 1));
      break;
    default:
      break;
  }
}

void InstrumentTerms::readOfAnalyser(const CvTerm& term) {
  // A quadrupole mostly selects the precursor, and so says nothing.
  constexpr std::array kIonTraps{1000264, 1000082, 1000291, 1000078, 1000083};
  constexpr std::array kOrbitrapIcrTofAndAstral{1000484, 1000079, 1000084, 1003379};
  if (term.isIn(kIonTraps)) current_->has_low = true;
  if (term.isIn(kOrbitrapIcrTofAndAstral)) current_->has_high = true;
}

Resolution InstrumentTerms::resolutionOf(const std::string& id) const {
  const auto found = configurations_.find(id);
  if (found == configurations_.end() || found->second.has_low == found->second.has_high)
    return Resolution::kUnknown;
  return found->second.has_low ? Resolution::kLow : Resolution::kHigh;
}

void ScanTerms::read(const CvTerm& term) {
  switch (term.id) {
    case 1000796:  // spectrum title
      title_ = toUtf8(term.value);
      break;
    case 1003057:  // scan number
    case 1000797:  // peak list scans
      if (scan_.empty()) scan_ = toUtf8(term.value);
      break;
    case 1000826:  // elution time
    case 1000894:  // retention time
    case 1001114:  // retention time(s), obsolete
      setOnce(elution_time_, term.real(), term.secondsPerUnit(1));
      break;
    case 1000512:  // filter string
      readFilter(term.value);
      break;
    case 1000129:  // negative scan
    case 1000076:  // negative ion mode, obsolete
      is_negative_ = true;
      break;
    default:
      readMobility(term, mobility_);
  }
}

void ScanTerms::readFilter(std::u16string_view filter) {
  const std::u16string_view analyser = filter.substr(0, filter.find(u' '));
  if (analyser == u"ITMS") by_filter_ = Resolution::kLow;
  if (analyser == u"FTMS" || analyser == u"ASTMS" || analyser == u"TOFMS")
    by_filter_ = Resolution::kHigh;
}

void ScanTerms::addTo(Spectrum& spectrum) const {
  spectrum.title = title_;
  if (spectrum.scan.empty()) spectrum.scan = scan_;
  if (spectrum.retention_time < 0 && elution_time_) spectrum.retention_time = *elution_time_;
  // Converters that keep only one configuration still keep each scan's filter string.
  spectrum.stated_resolution = by_filter_ != Resolution::kUnknown ? by_filter_ : by_instrument_;
  spectrum.is_negative = spectrum.is_negative || is_negative_;
}

int ArrayTerms::read(const CvTerm& term) {
  constexpr int kNoCompression = 1000576;
  constexpr int kZlib = 1000574;
  constexpr int kTruncationAndZlib = 1003088;
  constexpr int kMassArray = 1003143;
  constexpr std::array kNumpress{1002312, 1002313, 1002314, 1002746, 1002747, 1002748};
  constexpr std::array kNumberTypes{1000519, 1000521, 1000522, 1000523};
  constexpr std::array kMzIntensityAndNamedArrays{1000514, 1000515, 1000786};
  constexpr std::array kUnreadable{
      1003089, 1003090,  // truncation with prediction
      1003826,           // coordinate grid
      1000520, 1001479,  // 16-bit floats, strings
  };
  constexpr std::array kMobilityArrays{1002477, 1002816, 1002893, 1003006, 1003007,
                                       1003008, 1003153, 1003154, 1003155, 1003156};

  // With the Numpress term that each implies.
  constexpr std::array<std::tuple<int, Zstd, int>, 6> kZstdTerms{
      {{1003780, Zstd::kPlain, 0},
       {1003781, Zstd::kShuffled, 0},
       {1003782, Zstd::kDictionary, 0},
       {1003783, Zstd::kPlain, 1002312},
       {1003784, Zstd::kPlain, 1002313},
       {1003785, Zstd::kPlain, 1002314}}};

  for (const auto& [id, zstd, numpress] : kZstdTerms) {
    if (term.id != id) continue;
    if (!canUnpack(Codec::kZstd)) unreadable_ = term.quoted();
    states_compression_ = true;
    zstd_ = zstd;
    return numpress;
  }
  // Older converters give such an array a name of their own, as "Ion Mobility".
  if (term.isIn(kMobilityArrays) ||
      std::u16string_view(term.value).find(u"obility") != std::u16string_view::npos) {
    holds_mobilities_ = true;
  }
  if (term.isIn(kNumberTypes) || term.isIn(kMzIntensityAndNamedArrays)) return term.id;
  if (term.id == kNoCompression || term.id == kZlib || term.id == kTruncationAndZlib ||
      term.isIn(kNumpress)) {
    states_compression_ = true;
    // Beside Numpress, "no compression" means no zlib, but would make OpenMS forget both.
    if (term.id == kNoCompression) return 0;
    return term.id == kTruncationAndZlib ? kZlib : term.id;
  }
  if (term.id == kMassArray) {
    holds_masses_ = true;
  } else if (term.isIn(kUnreadable) || std::u16string_view(term.name).ends_with(u"compression")) {
    unreadable_ = term.quoted();
  } else if (term.id != 0) {
    unknown_ = term.quoted();
  }
  return 0;
}

void ArrayTerms::requireReadable() const {
  const std::string& term = unreadable_.empty() && !states_compression_ ? unknown_ : unreadable_;
  if (term.empty()) return;
  throw BadMzML(
      concat("an array is encoded with ", term,
             ", which this tool cannot decode; convert the file again, with zlib or Numpress"));
}

}  // namespace prefilter
