#include "io/mgf.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "io/limits.h"

namespace prefilter {
namespace {

// Keywords are in any case.
constexpr std::string_view kBegin = "BEGIN IONS";
constexpr std::string_view kEnd = "END IONS";
constexpr std::string_view kCharge = "CHARGE";

/// What follows the '=' if the line sets `keyword`.
constexpr std::optional<std::string_view> valueOf(std::string_view keyword, std::string_view line) {
  const std::size_t sign = line.find('=');
  if (sign == std::string_view::npos ||
      !equalIgnoringCase(trimmed(line.substr(0, sign)), keyword)) {
    return std::nullopt;
  }
  return trimmed(line.substr(sign + 1));
}

constexpr std::string_view kCommentMarks = "#;!/";

/// Takes the first word off a trimmed text.
std::string_view takeWord(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, isBlank));
  text = trimmed(text.substr(word.size()));
  return word;
}

/// From "2+", "2", "+2", "2.0" or "2-".
std::optional<int> toCharge(std::string_view word) {
  const bool is_negative = word.ends_with('-');
  if (is_negative || word.ends_with('+')) word.remove_suffix(1);
  const std::optional<double> charge = toNumber(word);
  if (!charge || *charge != std::trunc(*charge) || std::abs(*charge) > 1e9) return std::nullopt;
  return static_cast<int>(is_negative ? -*charge : *charge);
}

class MgfParser {
 public:
  MgfParser(const Slice& slice, const std::string& path)
      : slice_(slice), path_(path), line_number_(slice.lines_before) {}

  SpectrumList parse() {
    for (std::string_view rest = slice_.text; !rest.empty();) {
      line_ = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(rest.size(), line_.size() + 1));
      ++line_number_;
      if (line_.empty() || kCommentMarks.find(line_.front()) != std::string_view::npos) continue;
      if (in_spectrum_) {
        readLineOfSpectrum();
      } else {
        readLineBetweenSpectra();
      }
    }
    if (in_spectrum_) throw CorruptInput(path_, "it is cut short: its last END IONS is missing");
    return std::move(parsed_);
  }

 private:
  /// What the lines of a spectrum have said so far.
  struct Draft {
    std::optional<double> precursor_mz;
    std::vector<int> charges;
    Spectrum spectrum;
  };

  [[noreturn]] void fail(std::string_view fault) const {
    std::string quote(line_.substr(0, kMostQuotedBytes));
    std::ranges::replace_if(
        quote, [](char c) { return (c < ' ' || c > '~') && c != '\t'; }, '?');
    throw CorruptInput(path_, concat("line ", line_number_, ", '", quote, "', ", fault));
  }

  [[nodiscard]] std::size_t spectraBefore() const {
    return slice_.spectra_before + parsed_.spectra.size();
  }

  /// A peak's line may hold a '=' too, in a note after its numbers.
  [[nodiscard]] bool isParameter() const {
    std::string_view rest = line_;
    const bool starts_with_digit = line_.front() >= '0' && line_.front() <= '9';
    return (starts_with_digit ? takeWord(rest) : line_).find('=') != std::string_view::npos;
  }

  void readLineBetweenSpectra() {
    if (equalIgnoringCase(line_, kBegin)) {
      in_spectrum_ = true;
    } else if (const auto charges = valueOf(kCharge, line_)) {
      default_charges_ = readCharges(*charges);
    } else if (!isParameter()) {
      fail(spectraBefore() == 0 ? "is neither mzML nor MGF, plain or gzipped"
                                : "stands outside BEGIN IONS and END IONS");
    }
  }

  void readLineOfSpectrum() {
    if (equalIgnoringCase(line_, kEnd)) {
      finishSpectrum();
    } else if (equalIgnoringCase(line_, kBegin)) {
      fail("comes before the last spectrum's END IONS");
    } else if (!isParameter()) {
      readPeak();
    } else if (const auto precursor = valueOf("PEPMASS", line_)) {
      readPrecursor(*precursor);
    } else if (const auto charges = valueOf(kCharge, line_)) {
      draft_.charges = readCharges(*charges);
    } else if (const auto time = valueOf("RTINSECONDS", line_)) {
      readTime(*time);
    } else if (const auto title = valueOf("TITLE", line_)) {
      draft_.spectrum.title = *title;
    } else if (const auto scans = valueOf("SCANS", line_)) {
      draft_.spectrum.scan = *scans;
    }
  }

  [[nodiscard]] double readNumber(std::string_view word) const {
    const std::optional<double> number = toNumber(word);
    if (!number) fail("needs numbers with a decimal point, and blanks between them");
    return *number;
  }

  /// An m/z, perhaps an intensity, and whatever else.
  void readPeak() {
    std::vector<Peak>& peaks = draft_.spectrum.peaks;
    if (peaks.size() == kMostPeaksPerSpectrum) {
      fail(concat("passes the limit of ", kMostPeaksPerSpectrum, " peaks in a spectrum"));
    }
    std::string_view rest = line_;
    const double mz = readNumber(takeWord(rest));
    peaks.push_back({mz, rest.empty() ? 1 : toIntensity(readNumber(takeWord(rest)))});
  }

  /// An m/z, then perhaps an intensity and charges. Of several precursors, the first counts.
  void readPrecursor(std::string_view value) {
    if (value.empty() || draft_.precursor_mz) return;
    draft_.precursor_mz = readNumber(takeWord(value));
    takeWord(value);
    if (!value.empty()) draft_.charges = readCharges(value);
  }

  /// A list such as "1+, 2+ and 3+".
  [[nodiscard]] std::vector<int> readCharges(std::string_view value) const {
    std::string list(value);
    std::ranges::replace(list, ',', ' ');
    std::vector<int> charges;
    for (std::string_view rest = trimmed(list); !rest.empty();) {
      const std::string_view word = takeWord(rest);
      if (equalIgnoringCase(word, "AND")) continue;
      const std::optional<int> charge = toCharge(word);
      if (!charge) fail("needs charges such as '2+' or '2+ and 3+'");
      if (std::ranges::count(charges, *charge) == 0 && isPlausibleCharge(*charge)) {
        charges.push_back(*charge);
      }
    }
    return charges;
  }

  /// Summed scans have a range, such as "61.5-63.2". Its start counts.
  void readTime(std::string_view value) {
    if (value.empty()) return;
    const std::optional<double> single = toNumber(value);
    const double time = single ? *single : readNumber(trimmed(value.substr(0, value.find('-'))));
    if (std::isfinite(time)) draft_.spectrum.retention_time = time;
  }

  void finishSpectrum() {
    Draft draft = std::exchange(draft_, {});
    // The PSI's native ID for peak lists, which OpenMS and ProteoWizard give too.
    draft.spectrum.native_id = concat("index=", spectraBefore());
    setPrecursor(draft.precursor_mz.value_or(0),
                 draft.charges.empty() ? default_charges_ : draft.charges, draft.spectrum);
    parsed_.spectra.push_back(std::move(draft.spectrum));
    in_spectrum_ = false;
  }

  const Slice& slice_;
  const std::string& path_;
  std::string_view line_;
  std::size_t line_number_;
  std::vector<int> default_charges_;
  bool in_spectrum_ = false;
  Draft draft_;
  SpectrumList parsed_;
};

}  // namespace

void MgfSlicer::next(Slice& slice) {
  slice.format = SpectraFormat::kMgf;
  slice.text = charge_line_;
  slice.lines_before = lines_.linesRead() - (charge_line_.empty() ? 0 : 1);
  slice.spectra_before = spectra_;

  const std::size_t full = slice.text.size() + slice_bytes_;
  for (bool in_spectrum = false; in_spectrum || slice.text.size() < full;) {
    const std::optional<std::string_view> line = lines_.next();
    if (!line) {
      at_end_ = true;
      return;
    }
    append(slice.text, *line, '\n');
    if (equalIgnoringCase(*line, kBegin)) {
      // The parser names the fault.
      if (in_spectrum) return;
      in_spectrum = true;
      ++spectra_;
    } else if (equalIgnoringCase(*line, kEnd)) {
      in_spectrum = false;
    } else if (!in_spectrum && valueOf(kCharge, *line)) {
      charge_line_ = concat(*line, '\n');
    }
    if (slice.text.size() > full + (kMostSpectrumMebibytes << 20)) {
      throw CorruptInput(file().path(),
                         concat("the spectrum at line ", lines_.linesRead(),
                                " is longer than the limit of ", kMostSpectrumMebibytes, " MiB"));
    }
  }
}

SpectrumList parseMgf(const Slice& slice, const std::string& path) {
  return MgfParser(slice, path).parse();
}

}  // namespace prefilter
