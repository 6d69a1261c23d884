#include "read/mzml/mzml_parser.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "read/limits.h"

namespace prefilter {
namespace {

/// A parser compares each attribute of a tag with every other. Each has a '=' and two quotes.
void checkAttributeCounts(std::string_view xml, const std::string& path) {
  while (xml.size() > kMostAttributes) {
    // Tags are short, so nearly every step passes many.
    if (const std::size_t last = xml.rfind('<', kMostAttributes);
        last != 0 && last != std::string_view::npos) {
      xml.remove_prefix(last);
      continue;
    }
    const std::string_view tag = xml.substr(0, xml.find('<', 1));
    xml.remove_prefix(tag.size());
    const auto count = [&](char c) { return static_cast<std::size_t>(std::ranges::count(tag, c)); };
    if (count('=') > kMostAttributes && count('"') + count('\'') > 2 * kMostAttributes) {
      throw CorruptInput(path,
                         concat("an XML tag passes the limit of ", kMostAttributes, " attributes"));
    }
  }
}

}  // namespace

SpectrumList MzMLParser::parse(const std::string& document, const std::string& path) {
  SpectrumList parsed;
  std::size_t peaks_unpacked = 0;
  const auto add = [&](StatedSpectrum stated) {
    std::vector<Peak>& peaks = stated.spectrum.peaks;
    peaks_unpacked += peaksToSearch(stated.spectrum);
    if (peaks_unpacked > kMostPeaksPerSpectrum + kMostPeaksPerByte * document.size()) {
      throw BadMzML(concat("its arrays unpack to more than the limit of ", kMostPeaksPerByte,
                           " peaks for each byte"));
    }
    if (peaks.size() != stated.stated_length) ++parsed.counts.with_wrong_length;
    if (stated.is_profile) {
      // Points of no intensity stay, since they set the peaks apart.
      std::erase_if(peaks, [](const Peak& point) {
        return !isPlausibleMz(point.mz) || !std::isfinite(point.intensity);
      });
      peaks = libraries_.centroided(peaks);
      ++parsed.counts.centroided;
    }
    parsed.spectra.push_back(std::move(stated.spectrum));
  };
  arrays_.liftFrom(document);
  checkAttributeCounts(arrays_.xml(), path);
  try {
    handler_.parse(path, arrays_, add);
  } catch (const BadMzML& error) {
    const std::string& id = handler_.lastNativeId();
    throw CorruptInput(path,
                       error.what() + (id.empty() ? "" : ", at or after spectrum '" + id + "'"));
  }
  parsed.counts.other_ms_levels = handler_.otherMsLevels();
  parsed.surveys = handler_.takeSurveys();
  return parsed;
}

}  // namespace prefilter
