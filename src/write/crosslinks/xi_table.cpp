// The CSV files of xiFDR and xiVIEW. One set of column names suits both: see CSVinFDR.java in the
// source of xiFDR, and NoPeakListsCsvParser.py in that of xi-mzidentml-converter.
#include <cctype>
#include <cmath>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "write/crosslinks/link_writers.h"
#include "write/escaping.h"
#include "write/tables/link_table.h"

namespace prefilter {
namespace {

/// In quotes, and like a cell of any other table unable to become a formula.
void appendCsvText(std::string& row, std::string_view text) {
  row += '"';
  for (const char c : concat(Cell{text})) row.append(c == '"' ? 2 : 1, c);
  row += '"';
}

/// xi takes each capital for a residue, and what follows it for its modification.
void appendXiSequence(std::string& row, const LinkedDescription& side, double mono_link,
                      const Alphabet& alphabet) {
  const std::span<const Symbol> symbols = side.peptide.symbols;
  const auto appendName = [&](Symbol symbol) {
    for (const char c : alphabet.label(symbol)) {
      if (std::isalnum(static_cast<unsigned char>(c)) != 0)
        row += static_cast<char>(std::tolower(c));
    }
  };
  for (std::size_t i = 0; i < side.peptide.length(); ++i) {
    row += side.spelling.residues[i];
    if (i == 0) appendName(symbols.front());
    appendName(symbols[i + 1]);
    if (side.placed.mono_site == i) append(row, "mono", std::lround(mono_link));
  }
  appendName(symbols.back());
}

void appendXiPeptide(std::string& row, const LinkMatch& match, bool is_b,
                     const LinkablePeptides& peptides, std::span<const std::string> names) {
  const SearchSpace& space = peptides.space();
  LinkedDescription side;
  side.assign(match, is_b, peptides);
  const bool is_decoy = side.spelling.is_decoy;
  row += ',';
  appendXiSequence(row, side, match.mono_link, space.alphabet);
  append(row, ',', side.placed.site.value_or(0) + 1, ',', is_decoy ? "true" : "false", ',');
  appendCsvText(row, joined(side.description.evidence, ";", [&](const Evidence& at) {
                  return concat(is_decoy ? "REV_" : "", names[peptides.familyOf(at.protein)]);
                }));
  row += ',';
  appendJoined(row, side.description.evidence, ";",
               [](const Evidence& at) { return at.start + 1; });
}

}  // namespace

void writeXiTable(const FinishedCrosslinks& search, XiReader reader, OutputFile& file) {
  const std::vector<std::string> names = xiProteinNames(search.peptides, reader);
  file.write(kXiHeader);
  search.write(file, [&](const LinkedSpectrum& linked, std::string& row) {
    const LinkMatch& match = linked.matches.front();
    const bool is_accepted = linked.first_hit.passes(LinkLevel::kSpectra, search.options.fdr);
    if (reader == XiReader::kView ? !is_accepted : !match.isCrossLink()) return;
    const SpectrumHeader& header = linked.spectrum;
    append(row, linked.row + 1, ',');
    appendCsvText(row,
                  std::filesystem::path(search.job.spectra_paths[linked.input]).stem().string());
    row += ',';
    appendCsvText(row, header.scan.empty() ? header.native_id : header.scan);
    append(row, ",1,", withDecimals(match.score, 4), ',', match.charge, ',', header.precursor_mz,
           ',', search.options.linker.name, ',', withDecimals(search.options.linker.mass, 6));
    for (const bool is_b : {false, true}) appendXiPeptide(row, match, is_b, search.peptides, names);
    row += ',';
    appendCsvText(row, header.title);
    append(row, ',', header.precursor_number + 1);
    forEachMobility(header, [&](std::string_view, std::optional<double> value) {
      append(row, ',', value ? concat(*value) : "");
    });
    row += '\n';
  });
}

}  // namespace prefilter
