#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"
#include "identify/rank/features.h"
#include "identify/results/hit_table.h"
#include "io/cells.h"
#include "io/hit_writers.h"

namespace prefilter {
namespace {

// A linear model cannot learn from the charge as one number. The last column also takes all above.
constexpr int kChargeColumns = 4;
constexpr std::int64_t kScansPerRun = 1'000'000;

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
/// charge, and no two runs share a `scan`.
void appendPinRows(std::string& text, const SpectrumMatches& result, std::string_view file,
                   std::int64_t scan, const FeatureSet& features, const SearchSpace& space) {
  const SpectrumHeader& spectrum = result.spectrum;
  const std::string name = pinSpectrumName(file, spectrum);
  for (std::size_t i = 0; i < result.matches.size(); ++i) {
    const Match& match = result.matches[i];
    const int charge = match.precursor.charge;
    append(text, name, ':', i + 1, '\t', match.spelling.is_decoy ? -1 : 1, '\t', scan, '\t',
           spectrum.hasPrecursor() ? spectrum.precursor_mz : 0.0, '\t',
           static_cast<float>(toDaltons(match.peptide.mass) / std::max(charge, 1) + kProtonDaltons),
           '\t', static_cast<float>(match.score), '\t', match.spelling.residues.size());
    for (int column = 1; column <= kChargeColumns; ++column) {
      text += column == std::min(charge, kChargeColumns) ? "\t1" : "\t0";
    }
    features.forEach(match, [&](std::string_view, auto value) { append(text, '\t', value); });
    append(text, '\t', charge, '\t');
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
  std::string header;
  table.forEachColumn([&](std::string_view name, const auto&) { appendCell(header, name); });
  endRow(header);
  file.write(header);
  for (std::size_t input = 0; input < search.store.finishedInputs(); ++input) {
    search.writeSpectra(input, file, [&](const SpectrumMatches& result, std::string& text) {
      for (std::size_t i = 0; i < result.matches.size(); ++i) {
        table.forEachCell(result, i,
                          [&](std::string_view, const auto& value) { appendCell(text, value); });
        endRow(text);
      }
    });
  }
}

void writePin(const FinishedSearch& search, OutputFile& file) {
  const FeatureSet features(search.settings);
  std::string header = "SpecId\tLabel\tScanNr\tExpMass\tCalcMass\tscore\tlength";
  for (int charge = 1; charge <= kChargeColumns; ++charge) append(header, "\tcharge_", charge);
  for (const std::string_view name : features.names()) append(header, '\t', name);
  // psm_utils does not know the names of the columns above.
  file.write(header + "\tCharge\tPeptide\tProteins\n");

  std::int64_t offset = 0;
  for (std::size_t input = 0; input < search.store.finishedInputs(); ++input) {
    const std::string name = search.job.shownPath(search.job.spectra_paths[input]);
    std::atomic<std::int64_t> highest = offset;
    search.writeSpectra(input, file, [&](const SpectrumMatches& result, std::string& text) {
      const std::int64_t scan = offset + scanNumberOf(result.spectrum);
      for (std::int64_t seen = highest;
           seen < scan && !highest.compare_exchange_weak(seen, scan);) {
      }
      appendPinRows(text, result, name, scan, features, search.space);
    });
    offset = (highest / kScansPerRun + 1) * kScansPerRun;
  }
}

}  // namespace prefilter
