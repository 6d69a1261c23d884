#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "search/rank/features.h"
#include "write/exchange/hit_writers.h"
#include "write/tables/cells.h"
#include "write/tables/hit_table.h"

namespace prefilter {
namespace {

// A linear model cannot learn from the charge as one number. The last column also takes all above.
constexpr int kChargeColumns = 4;
constexpr std::int64_t kScansPerRun = 1'000'000;
// Percolator reads ScanNr as an int.
constexpr std::int64_t kHighestScan = std::numeric_limits<std::int32_t>::max();

/// The ScanNr of each row of the table. The spectra that repeat a scan number of their input for
/// the nth time count as its nth further run. Each run adds a number to its scans, to lie above
/// those before it: one that is as round as there is room for. None if there is no room at all.
std::optional<std::vector<std::int64_t>> pinScans(const FinishedSearch& search) {
  std::vector<std::int64_t> scans;
  std::vector<std::size_t> run_of;
  std::vector<std::int64_t> highest;
  for (std::size_t input = 0; input < search.matches.finishedInputs(); ++input) {
    const std::size_t first_run = highest.size();
    highest.push_back(0);
    ScanRepeats repeats;
    search.matches.forEach(input, [&](const PeptideMatches::Row& row) {
      const std::size_t run = run_of.emplace_back(first_run + repeats.add(row.spectrum));
      if (run == highest.size()) highest.push_back(0);
      highest[run] = std::max(highest[run], scans.emplace_back(scanNumberOf(row.spectrum)));
    });
  }
  for (std::int64_t step = kScansPerRun; step > 0 && !highest.empty(); step /= 10) {
    std::vector<std::int64_t> offsets{0};
    for (std::size_t run = 0; run + 1 < highest.size(); ++run)
      offsets.push_back(((offsets.back() + highest[run]) / step + 1) * step);
    if (offsets.back() + highest.back() > kHighestScan) continue;
    for (std::size_t row = 0; row < scans.size(); ++row) scans[row] += offsets[run_of[row]];
    return scans;
  }
  return std::nullopt;
}

/// The file and the native ID, with what else tells the spectrum. A pin file has no other place for
/// text, since every further column is a feature.
std::string pinSpectrumName(std::string_view file, const SpectrumHeader& spectrum) {
  std::string name = concat(file, ':', spectrum.native_id);
  if (!spectrum.scan.empty() && spectrum.native_id.find("scan") == std::string::npos) {
    append(name, " scan=", spectrum.scan);
  }
  if (spectrum.precursor_number > 0) append(name, " precursor=", spectrum.precursor_number + 1);
  if (!spectrum.title.empty()) append(name, " title=", spectrum.title);
  return concat(Cell{name});
}

/// Hits compete if ScanNr and ExpMass are equal. So the masses are m/z, which is the same at every
/// charge, and no two spectra share a `scan`.
void appendPinRows(std::string& text, const SpectrumMatches& result, std::string_view file,
                   std::int64_t scan, const FeatureSet& features, const SearchSpace& space) {
  const SpectrumHeader& spectrum = result.spectrum;
  const std::string name = pinSpectrumName(file, spectrum);
  const std::size_t before_charge = features.countBeforeCharge();
  for (std::size_t i = 0; i < result.matches.size(); ++i) {
    const Match& match = result.matches[i];
    const int charge = match.precursor.charge;
    append(text, name, ':', i + 1, '\t', match.spelling.is_decoy ? -1 : 1, '\t', scan, '\t',
           spectrum.hasPrecursor() ? spectrum.precursor_mz : 0.0, '\t',
           static_cast<float>(calculatedMz(match, 0)), '\t', static_cast<float>(match.score), '\t',
           match.spelling.residues.size());
    for (int column = 1; column <= kChargeColumns; ++column) {
      text += column == std::min(charge, kChargeColumns) ? "\t1" : "\t0";
    }
    std::size_t count = 0;
    features.forEach(match, [&](std::string_view, auto value) {
      append(text, '\t', value);
      if (++count == before_charge) append(text, '\t', charge);
    });
    text += '\t';
    appendWithFlanks(text, match, result.peptides[i], space.alphabet);
    result.peptides[i].forEachProtein([&](std::size_t protein) {
      append(text, '\t', Cell{space.database.protein(protein).accession});
    });
    text += '\n';
  }
}

}  // namespace

void writeHitTable(const FinishedSearch& search, OutputFile& file) {
  const HitTable table(search.settings, search.space, search.job.shownSpectraPaths());
  file.write(headerOf(table));
  search.writeSpectra(kEveryInput, file, [&](const SpectrumMatches& result, std::string& text) {
    for (std::size_t i = 0; i < result.matches.size(); ++i) appendRow(text, table, result, i);
  });
}

void writePin(const FinishedSearch& search, OutputFile& file) {
  const FeatureSet features(search.settings);
  std::string header = "SpecId\tLabel\tScanNr\tExpMass\tCalcMass\tscore\tlength";
  for (int charge = 1; charge <= kChargeColumns; ++charge) append(header, "\tcharge_", charge);
  for (std::size_t count = 0; const std::string_view name : features.names()) {
    append(header, '\t', name);
    // psm_utils does not know the names of the columns of charges.
    if (++count == features.countBeforeCharge()) header += "\tCharge";
  }
  file.write(header + "\tPeptide\tProteins\n");

  const auto scans = pinScans(search);
  std::size_t earlier_spectra = 0;
  for (std::size_t input = 0; input < search.matches.finishedInputs(); ++input) {
    const std::string name = search.job.shownPath(search.job.spectra_paths[input]);
    const auto format = [&](const SpectrumMatches& result, std::string& text) {
      const std::int64_t scan =
          scans ? (*scans)[result.row]
                : static_cast<std::int64_t>(earlier_spectra + result.number + 1);
      appendPinRows(text, result, name, scan, features, search.space);
    };
    // A rescorer estimates its own FDR, and so needs the hits that -report:fdr leaves out.
    search.matches.formatDescribed(input, format, [&](std::string_view text) { file.write(text); });
    const SpectrumCounts& counts = search.matches.inputs()[input].counts;
    earlier_spectra += counts.searched + counts.further_precursors + counts.coisolated;
  }
}

}  // namespace prefilter
