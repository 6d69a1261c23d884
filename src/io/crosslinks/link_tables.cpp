#include <string>
#include <string_view>

#include "crosslinks/link_table.h"
#include "identify/results/hit_table.h"
#include "io/cells.h"
#include "io/crosslinks/link_writers.h"

namespace prefilter {
namespace {

template <typename ForEachColumn>
std::string headerOf(ForEachColumn for_each_column) {
  std::string header;
  for_each_column([&](std::string_view name, const auto&) { appendCell(header, name); });
  endRow(header);
  return header;
}

Match asShiftedPeptide(const LinkMatch& single, const LinkedDescription& side,
                       const SpectrumHeader& spectrum, const Linker& linker) {
  Match match;
  match.peptide = side.peptide;
  match.spelling = side.spelling;
  match.score = single.score;
  match.shift = single.linkerDaltons(linker);
  match.shift_site = single.a.site ? single.a.site : single.a.mono_site;
  match.precursor = {.charge = single.charge,
                     .mass_difference = (spectrum.precursor_mz - kProtonDaltons) * single.charge -
                                        toDaltons(side.peptide.mass),
                     .within_tolerance = true,
                     .isotope_error = single.isotope_error,
                     .mass_offset = match.shift,
                     .error_ppm = single.error_ppm};
  return match;
}

}  // namespace

std::string linkTableHeader() {
  return headerOf([](auto visit) { LinkTable::forEachColumn(visit); });
}

void writeLinkTable(const FinishedCrosslinks& search, OutputFile& file) {
  LinkTable table(search.peptides, search.job.shownSpectraPaths());
  file.write(linkTableHeader());
  search.write(file, [table](const LinkedSpectrum& spectrum, std::string& text) mutable {
    for (std::size_t i = 0; i < spectrum.matches.size(); ++i) {
      if (!spectrum.matches[i].isCrossLink()) continue;
      table.forEachCell(spectrum, i,
                        [&](std::string_view, const auto& value) { appendCell(text, value); });
      endRow(text);
    }
  });
}

void writeSingleTable(const FinishedCrosslinks& search, OutputFile& file) {
  const HitTable table(search.job.settings, search.peptides.space(),
                       search.job.shownSpectraPaths());
  file.write(headerOf([&](auto visit) { table.forEachColumn(visit); }));
  const bool has_decoys = search.database.decoyCount() > 0;
  search.write(file, [&](const LinkedSpectrum& spectrum, std::string& text) {
    const LinkMatch& first = spectrum.matches.front();
    if (!first.isSingle()) return;
    LinkedDescription side;
    side.assign(first, /*is_b=*/false, search.peptides);
    const Match match = asShiftedPeptide(first, side, spectrum.header, search.options.linker);
    const PreparedSpectrum header{spectrum.header, {}};
    table.forEachCell({spectrum.file,
                       0,
                       header,
                       {&match, 1},
                       {&side.description, 1},
                       spectrum.first.hit,
                       has_decoys},
                      0, [&](std::string_view, const auto& value) { appendCell(text, value); });
    endRow(text);
  });
}

}  // namespace prefilter
