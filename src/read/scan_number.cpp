#include "read/scan_number.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text.h"

namespace prefilter {
namespace {

using Scan = std::optional<std::uint64_t>;

constexpr std::size_t kNotFound = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";

/// From a native ID that the title quotes, a USI, or Proteome Discoverer's title.
Scan scanAfterKey(std::string_view title) {
  for (const std::string_view key : {"scan=", "scanId=", ":scan:", "scans: \""}) {
    const std::size_t at = title.rfind(key);
    if (at == kNotFound || (at > 0 && isLetter(key.front()) && isLetter(title[at - 1]))) continue;
    const std::string_view rest = title.substr(at + key.size());
    if (const Scan scan = toNumber<std::uint64_t>(rest.substr(0, rest.find_first_not_of(kDigits))))
      return scan;
  }
  return std::nullopt;
}

/// Takes what follows the last dot off `name`, with the dot. Without a dot it takes nothing.
std::optional<std::string_view> takeLastField(std::string_view& name) {
  const std::size_t dot = name.rfind('.');
  if (dot == kNotFound) return std::nullopt;
  const std::string_view field = name.substr(dot + 1);
  name = name.substr(0, dot);
  return field;
}

/// From SEQUEST's "run.first.last.charge". msconvert leaves an unknown charge empty.
Scan firstScanOfDtaName(std::string_view name) {
  constexpr std::size_t kMostChargeDigits = 2;
  const std::string_view charge = takeLastField(name).value_or("");
  if (charge.size() > kMostChargeDigits || charge.find_first_not_of(kDigits) != kNotFound)
    return std::nullopt;
  const Scan last = toNumber<std::uint64_t>(takeLastField(name).value_or(""));
  const Scan first = toNumber<std::uint64_t>(takeLastField(name).value_or(""));
  return first && first <= last ? first : std::nullopt;
}

Scan scanInTitle(std::string_view title) {
  if (const Scan scan = scanAfterKey(title)) return scan;
  // Sciex's "Locus:1.1.1.2207.2" counts samples, periods, cycles and experiments.
  if (title.starts_with("Locus:")) return std::nullopt;
  // The name ends at a blank, but the run's own name may hold blanks too.
  for (std::size_t begin = 0; begin < title.size();) {
    std::string_view word = title.substr(begin, title.find_first_of(" \t", begin) - begin);
    begin += word.size() + 1;
    const bool is_file = word.ends_with(".dta");
    if (is_file) takeLastField(word);
    if (const Scan scan = firstScanOfDtaName(word)) return scan;
    // pParse numbers a scan's precursors after the charge.
    if (is_file && takeLastField(word)) {
      if (const Scan scan = firstScanOfDtaName(word)) return scan;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string scanOf(const std::string& native_id) {
  // In "frame=2 scan=266 precursor=3", the scan is one of ion mobility, which many spectra share.
  for (const std::string_view key : {" precursor=", " scan=", " scanId="}) {
    const std::size_t found = (' ' + native_id).find(key);
    if (found == kNotFound) continue;
    const std::size_t begin = found + key.size() - 1;
    return native_id.substr(begin, native_id.find(' ', begin) - begin);
  }
  return {};
}

void completeScan(SpectrumHeader& spectrum) {
  if (spectrum.scan.empty()) spectrum.scan = scanOf(spectrum.native_id);
  if (!spectrum.scan.empty()) return;
  if (const Scan scan = scanInTitle(spectrum.title)) spectrum.scan = concat(*scan);
}

}  // namespace prefilter
