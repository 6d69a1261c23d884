#include "io/crosslinks/crosslink_job.h"

#include <algorithm>
#include <array>
#include <exception>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "identify/results/until_corrupt.h"
#include "io/crosslinks/link_writers.h"
#include "io/file_warnings.h"
#include "io/hit_writers.h"
#include "io/outputs.h"
#include "io/reduced_fasta.h"
#include "io/spectrum_files.h"

namespace prefilter {
namespace {

void refuseOtherFormats(const Job& job) {
  for (const std::string& path : job.idxml_paths) {
    if (hitFormatOf(path) != HitFileFormat::kIdXml) {
      throw InvalidOption("-out must be an idXML with -crosslink:linker");
    }
  }
  if (!job.fasta_path.empty() && job.reduction.level != EntryLevel::kProtein) {
    throw InvalidOption("-crosslink:linker needs -out_fasta_level protein");
  }
}

template <typename Write>
void writeIfAsked(const std::string& path, Write write) {
  if (path.empty()) return;
  OutputFile file(path);
  write(file);
  file.commit();
}

/// A KNIME node gives every output a file, so one that does not apply is no error.
void writeOtherOutputsEmpty(const Job& job, const SearchSpace& space, const Warn& warn) {
  Job others;
  others.settings = job.settings;
  others.pin_path = job.pin_path;
  others.modifications_path = job.modifications_path;
  others.peptides_path = job.peptides_path;
  others.proteins_path = job.proteins_path;
  if (others.outputFiles().empty()) return;
  for (const auto& [option, path] : others.outputFiles()) {
    warn(option + " stays empty with -crosslink:linker; see -out_crosslinks");
  }
  StageClock unused;
  Outputs(others, job.settings, space, warn).commit({}, unused);
}

/// Keeps the proteins of every linked peptide that beats chance in a first match, target or decoy,
/// each with its counterpart.
Reduction writeLinkedProteins(const FinishedCrosslinks& search) {
  const Job& job = search.job;
  std::vector<HitList> lists;
  for (const LinkedSpectrum& spectrum : search.results.spectra) {
    const LinkMatch& match = spectrum.matches.front();
    if (match.kind == LinkKind::kLinear || match.score <= 0) continue;
    lists.push_back({{match.a.row, 0}});
    if (match.isPair()) lists.push_back({{match.b.row, 0}});
  }
  const SearchSpace& space = search.peptides.space();
  DatabaseReducer reducer(space, {.chance_fraction = 1, .keep_all = job.reduction.keep_all}, 1,
                          job.fasta_path);
  reducer.add(lists, search.peptides.table());
  return writeReducedFasta(job.fasta_path, reducer, space, job.settings.decoys.tag);
}

LabelledTexts acceptedLines(const FinishedCrosslinks& search) {
  std::array<std::size_t, 2> spectra{};
  std::array<std::set<std::array<Position, 2>>, 2> links;
  std::map<LinkKind, std::size_t> singles;
  for (const LinkedSpectrum& spectrum : search.results.spectra) {
    const LinkMatch& match = spectrum.matches.front();
    const std::size_t group = match.is_within_protein ? 0 : 1;
    if (search.isAccepted(spectrum)) ++spectra[group];
    if (search.isAcceptedLink(spectrum)) links[group].insert(residuePairOf(match, search.peptides));
    if (!match.isPair() && !spectrum.rates.is_decoy && search.isWithinFdr(spectrum.rates.q_value))
      ++singles[match.kind];
  }
  const std::string level = concat(" at ", static_cast<float>(100 * search.options.fdr), "% FDR");
  const auto pairLine = [&](std::size_t group) {
    return concat(spectra[group], " spectra and ", links[group].size(), " residue pairs", level);
  };
  return {{"Within", pairLine(0)},
          {"Between", pairLine(1)},
          {"Single", concat(singles[LinkKind::kLinear], " linear, ", singles[LinkKind::kMonoLink],
                            " mono-linked and ", singles[LinkKind::kLoopLink],
                            " loop-linked spectra", level)}};
}

LabelledTexts linkSummaryLines(const FinishedCrosslinks& search,
                               const std::optional<Reduction>& reduction) {
  Summary summary;
  for (const SpectrumCounts& counts : search.results.counts) summary.spectra += counts;
  summary.spectra_with_hits = search.results.spectra.size();
  for (const LinkedSpectrum& spectrum : search.results.spectra)
    summary.hits += spectrum.matches.size();
  summary.decoy_proteins = search.database.decoyCount();
  summary.target_proteins = search.database.size() - summary.decoy_proteins;
  summary.contaminants = search.database.contaminantCount();
  summary.decoys_generated = search.peptides.space().decoys.generated;
  summary.added_decoys = search.peptides.space().decoys.added;
  summary.selection = search.results.selection;
  LabelledTexts lines = summaryLines(summary, std::nullopt, reduction);
  if (summary.decoy_proteins > 0)
    std::ranges::copy(acceptedLines(search), std::back_inserter(lines));
  return lines;
}

std::vector<std::string> warningsAboutLinks(const FinishedCrosslinks& search) {
  std::vector<std::string> warnings;
  if (search.database.decoyCount() == 0) {
    warnings.emplace_back(
        "without decoys no cross-link has an error rate, and every q-value is 1; leave out "
        "-decoys:mode off");
  } else if (std::ranges::none_of(search.results.spectra,
                                  [&](const auto& s) { return search.isAccepted(s); })) {
    warnings.emplace_back(
        "no cross-link was accepted; check -crosslink:linker, the tolerances, and that no fixed "
        "modification takes the linker's sites");
  }
  return warnings;
}

}  // namespace

void writeCrosslinkOutputsEmpty(const Job& job, const Warn& warn) {
  const auto write = [&](std::string_view option, const std::string& path,
                         std::string_view header) {
    writeIfAsked(path, [&](OutputFile& file) {
      warn(concat(option, " stays empty without -crosslink:linker"));
      file.write(header);
    });
  };
  write("-out_crosslinks", job.crosslinks_path, linkTableHeader());
  write("-out_xifdr", job.xifdr_path, kXiHeader);
  write("-out_xiview", job.xiview_path, kXiHeader);
}

LabelledTexts runCrosslinkJob(const Job& job, const CrosslinkOptions& options, Console& console) {
  StageClock clock;
  refuseOtherFormats(job);
  const SearchMethod method(job.settings);
  SpectrumFiles files(job.spectra_paths, method);
  UntilCorrupt spectra(files);
  const SearchSpace space = clock.time(Stage::kDatabase, [&] {
    return loadSearchSpace(job.database_paths, method, console.warner());
  });
  const CrosslinkResults results =
      searchCrosslinks(spectra, space, method, options, console, clock);

  FileWarnings file_warnings(job, console.warner());
  for (std::size_t file = 0; file < spectra.finishedFiles(); ++file) {
    file_warnings.add(
        {{.file = file, .is_first = true, .is_last = true, .counts = results.counts[file]}, 0, {}});
  }
  const FinishedCrosslinks search{job, options, results, method.threads()};
  const std::vector<std::string> warnings = warningsAboutLinks(search);
  std::ranges::for_each(warnings, console.warner());

  std::optional<Reduction> reduction;
  clock.time(Stage::kWriting, [&] {
    for (std::size_t input = 0; input < std::min(job.idxml_paths.size(), spectra.finishedFiles());
         ++input) {
      writeIfAsked(job.idxml_paths[input],
                   [&](OutputFile& file) { writeLinkIdXml(search, input, file); });
    }
    if (spectra.failure()) std::rethrow_exception(spectra.failure());
    writeIfAsked(job.crosslinks_path, [&](OutputFile& file) { writeLinkTable(search, file); });
    writeIfAsked(job.tsv_path, [&](OutputFile& file) { writeSingleTable(search, file); });
    writeIfAsked(job.xifdr_path, [&](OutputFile& file) { writeXiFdrTable(search, file); });
    writeIfAsked(job.xiview_path, [&](OutputFile& file) { writeXiViewTable(search, file); });
    writeOtherOutputsEmpty(job, space, console.warner());
    if (!job.fasta_path.empty()) reduction = writeLinkedProteins(search);
  });
  LabelledTexts lines = linkSummaryLines(search, reduction);
  const LabelledSeconds seconds = secondsSoFar(clock);
  writeIfAsked(job.report_path, [&](OutputFile& file) {
    file.write(linkReportPage(search, warnings, lines, seconds));
  });
  lines.emplace_back("Seconds", secondsLine(seconds));
  return lines;
}

}  // namespace prefilter
