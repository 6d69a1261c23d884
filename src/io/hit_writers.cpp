#include "io/hit_writers.h"

#include <algorithm>
#include <atomic>
#include <vector>

#include "base/text.h"

namespace prefilter {

std::vector<bool> FinishedSearch::namedProteins(std::size_t input) const {
  std::vector<std::atomic<bool>> is_named(space.database.size());
  const auto note = [&](const SpectrumMatches& result, std::string& /*text*/) {
    for (const PeptideDescription& peptide : result.peptides) {
      for (const Evidence& at : peptide.evidence) {
        std::atomic<bool>& mark = is_named[space.database.firstWithAccessionOf(at.protein)];
        // Writing only once keeps the cache line shared between the threads.
        if (!mark) mark = true;
      }
    }
  };
  store.format(input, summary, note, [](std::string_view) {});
  return {is_named.begin(), is_named.end()};
}

std::optional<int> scanNumberOf(const SpectrumHeader& spectrum) {
  // The next tool may hold it in 32 bits, with room for other runs.
  constexpr int kHighestScan = 999'999'999;
  const std::string_view scans = spectrum.scan;
  const auto scan = toNumber<int>(scans.substr(0, scans.find_first_of(",- ")));
  return scan <= kHighestScan ? scan : std::nullopt;
}

double calculatedMz(const Match& match) {
  return (toDaltons(match.peptide.mass) + match.shift) / std::max(match.precursor.charge, 1) +
         kProtonDaltons;
}

void writeHits(const FinishedSearch& search, std::size_t input, const std::string& path) {
  const auto endsWith = [&](std::string_view ending) {
    return path.size() >= ending.size() &&
           equalIgnoringCase(std::string_view(path).substr(path.size() - ending.size()), ending);
  };
  OutputFile file(path);
  if (endsWith(".mzid") || endsWith(".mzIdentML")) {
    writeMzIdentMl(search, input, file);
  } else if (endsWith(".mzTab")) {
    writeMzTab(search, input, file);
  } else if (endsWith(".pepXML") || endsWith(".pep.xml")) {
    writePepXml(search, input, file);
  } else {
    writeIdXml(search, input, file);
  }
  file.commit();
}

}  // namespace prefilter
