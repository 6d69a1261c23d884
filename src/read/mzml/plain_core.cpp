#include "read/mzml/plain_core.h"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "read/mzml/xml_scanner.h"

namespace prefilter {
namespace {

std::string requiredValue(XmlAttributes attributes, std::u16string_view name) {
  const char16_t* const value = valueOf(attributes, name);
  if (value == nullptr) throw BadMzML(concat("the attribute '", toUtf8(name), "' is missing"));
  return toUtf8(value);
}

std::size_t requiredLength(XmlAttributes attributes, std::u16string_view name) {
  if (const auto length = toNumber<std::int64_t>(trimmed(requiredValue(attributes, name))))
    return *length;
  throw BadMzML(concat("the attribute '", toUtf8(name), "' needs ", kSpellingOf<int>));
}

void readArrayTerm(int id, const std::string& value, EncodedArray& array) {
  using enum EncodedArray::Numpress;
  // Alone, and followed by zlib.
  constexpr auto kNumpressTerms = std::to_array<std::tuple<EncodedArray::Numpress, int, int>>(
      {{kLinear, 1002312, 1002746}, {kInteger, 1002313, 1002747}, {kLogarithm, 1002314, 1002748}});
  for (const auto& [kind, alone, with_zlib] : kNumpressTerms) {
    if (id == alone || id == with_zlib) array.numpress = kind;
    array.has_zlib = array.has_zlib || id == with_zlib;
  }
  switch (id) {
    case 1000521:  // 32-bit float
    case 1000523:  // 64-bit float
      array.type = EncodedArray::Type::kFloat;
      array.has_64_bits = id == 1000523;
      break;
    case 1000519:  // 32-bit integer
    case 1000522:  // 64-bit integer
      array.type = EncodedArray::Type::kInteger;
      array.has_64_bits = id == 1000522;
      break;
    case 1000514:
      array.name = kMzArray;
      break;
    case 1000515:
      array.name = kIntensityArray;
      break;
    case 1000786:  // non-standard data array
      array.name = value;
      break;
    case 1000574:
      array.has_zlib = true;
      break;
    default:
      break;
  }
}

class PlainCore final : public MzMLCore {
 public:
  explicit PlainCore(bool reads_surveys) : reads_surveys_(reads_surveys) {}

  void parse(const std::string& document, const std::string& /*path*/,
             XmlListener& listener) override {
    scanXml(document, listener);
  }

  void open(std::string_view element, XmlAttributes attributes) override {
    if (element == "spectrum") {
      requiredValue(attributes, u"id");
      spectrum_.stated_length = requiredLength(attributes, u"defaultArrayLength");
    } else if (element == "binaryDataArray") {
      spectrum_.arrays.emplace_back().stated_length =
          valueOf(attributes, u"arrayLength") == nullptr
              ? spectrum_.stated_length
              : requiredLength(attributes, u"arrayLength");
    } else if (element == "mzML" && valueOf(attributes, u"version") != nullptr) {
      const std::string version = requiredValue(attributes, u"version");
      if (version.starts_with("0.") || version.starts_with("1.0"))
        throw BadMzML("it is older than mzML 1.1; convert it with ProteoWizard's msconvert");
    }
  }
  void close(std::string_view element) override {
    if (element != "spectrum") return;
    spectrum_ = {};
    stated_charges_.clear();
    skips_ = false;
  }
  void readText(std::u16string_view text) override {
    spectrum_.arrays.back().base64.append(text.begin(), text.end());
  }
  void beginSelectedIon() override {
    spectrum_.selected_ions.emplace_back();
    stated_charges_.push_back(0);
  }

  void readTerm(std::string_view holder, int id, const std::string& value) override {
    const auto whole = [&] { return toNumber<int>(value).value_or(0); };
    const auto real = [&] { return toNumber<double>(trimmed(value)).value_or(0); };
    switch (id) {
      case 1000511:  // ms level
        spectrum_.ms_level = whole();
        skips_ = skips_ || (whole() != 2 && (whole() != 1 || !reads_surveys_));
        break;
      case 1000127:  // centroid spectrum
      case 1000128:  // profile spectrum
        spectrum_.is_profile = id == 1000128;
        break;
      case 1000016:
        spectrum_.start_time = real();
        break;
      case 1000744:
        spectrum_.selected_ions.back().mz = real();
        break;
      case 1000041:
        stated_charges_.back() = whole();
        break;
      case 1000633:  // possible charge state
        spectrum_.selected_ions.back().charges.push_back(whole());
        break;
      default:
        if (holder == "binaryDataArray") readArrayTerm(id, value, spectrum_.arrays.back());
    }
  }

  [[nodiscard]] bool skipsSpectrum() const override { return skips_; }
  bool skipIfSurvey() override { return skips_ = spectrum_.ms_level == 1; }

  CoreSpectrum takeSpectrum() override {
    if (skips_ || spectrum_.ms_level == 0) return {};
    for (std::size_t i = 0; i < stated_charges_.size(); ++i) {
      std::vector<int>& charges = spectrum_.selected_ions[i].charges;
      charges = chargesOf(stated_charges_[i], std::move(charges));
    }
    return std::exchange(spectrum_, {});
  }

 private:
  bool reads_surveys_;
  bool skips_ = false;
  CoreSpectrum spectrum_;
  /// Of each selected ion, or 0.
  std::vector<int> stated_charges_;
};

}  // namespace

std::unique_ptr<MzMLCore> makePlainCore(bool reads_surveys) {
  return std::make_unique<PlainCore>(reads_surveys);
}

}  // namespace prefilter
