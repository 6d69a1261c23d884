#include "io/crosslinks/crosslink_job.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "crosslinks/link_findings.h"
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
  std::set<std::uint32_t> rows;
  search.results.spectra.forEach([&](const LinkedSpectrum& spectrum) {
    const LinkMatch& match = spectrum.matches.front();
    if (match.kind == LinkKind::kLinear || match.kind == LinkKind::kNonCovalent || match.score <= 0)
      return;
    rows.insert(match.a.row);
    if (match.isCrossLink()) rows.insert(match.b.row);
  });
  std::vector<HitList> lists;
  lists.reserve(rows.size());
  for (const std::uint32_t row : rows) lists.push_back({{row, 0}});
  const SearchSpace& space = search.peptides.space();
  DatabaseReducer reducer(space, {.chance_fraction = 1, .keep_all = job.reduction.keep_all}, 1,
                          job.fasta_path);
  reducer.add(lists, search.peptides.table());
  return writeReducedFasta(job.fasta_path, reducer, space, job.settings.decoys.tag);
}

std::string crossLinkLine(const FirstLinks& firsts, bool is_within_protein, double fdr) {
  const auto countOf = [&](LinkLevel level, double at) {
    return concat(countAccepted(firsts, {is_within_protein, level}, at),
                  level == LinkLevel::kSpectra ? " spectra" : " residue pairs");
  };
  std::string line = concat(countOf(LinkLevel::kSpectra, fdr), " and ",
                            countOf(LinkLevel::kResiduePairs, fdr), " at ", asPercent(fdr), " FDR");
  for (const LinkLevel level : {LinkLevel::kSpectra, LinkLevel::kResiduePairs}) {
    if (const std::optional<double> nearest = nearestFdr(firsts, {is_within_protein, level}, fdr))
      append(line, "; ", countOf(level, *nearest), " at ", asPercent(*nearest));
  }
  return line;
}

LabelledTexts acceptedLines(const FirstLinks& firsts, double fdr) {
  std::map<LinkKind, std::size_t> counts;
  for (const FirstLink& first : firsts) {
    // Peptides that only stick together have no error rate.
    const bool is_likely =
        isSingle(first.kind) ? first.hit.q_value <= static_cast<float>(fdr) : first.hit.score > 0;
    if (is_likely && first.decoys == 0) ++counts[first.kind];
  }
  LabelledTexts lines{
      {"Within", crossLinkLine(firsts, /*is_within_protein=*/true, fdr)},
      {"Between", crossLinkLine(firsts, /*is_within_protein=*/false, fdr)},
      {"Single", concat(counts[LinkKind::kLinear], " linear, ", counts[LinkKind::kMonoLink],
                        " mono-linked and ", counts[LinkKind::kLoopLink],
                        " loop-linked spectra at ", asPercent(fdr), " FDR")}};
  if (const std::size_t unlinked = counts[LinkKind::kNonCovalent]; unlinked > 0) {
    lines.emplace_back(
        "Unlinked", concat(unlinked, " spectra look like two peptides that only stick together"));
  }
  return lines;
}

LabelledTexts linkSummaryLines(const FinishedCrosslinks& search,
                               const std::optional<Reduction>& reduction) {
  Summary summary;
  for (const SpectrumCounts& counts : search.results.counts) summary.spectra += counts;
  summary.spectra_with_hits = search.results.spectra.size();
  summary.hits = search.results.spectra.matchCount();
  summary.decoy_proteins = search.database.decoyCount();
  summary.target_proteins = search.database.size() - summary.decoy_proteins;
  summary.contaminants = search.database.contaminantCount();
  summary.decoys_generated = search.peptides.space().decoys.generated;
  summary.added_decoys = search.peptides.space().decoys.added;
  summary.selection = search.results.selection;
  LabelledTexts lines = summaryLines(summary, std::nullopt, reduction);
  if (summary.decoy_proteins > 0)
    std::ranges::copy(acceptedLines(search.firsts, search.options.fdr), std::back_inserter(lines));
  return lines;
}

/// The limit on hits guards the disk, so it holds only for outputs that list them.
Settings settingsFor(const Job& job) {
  Settings settings = job.settings;
  if (!job.listsHits() && job.crosslinks_path.empty() && job.xifdr_path.empty() &&
      job.xiview_path.empty()) {
    settings.max_total_hits = 0;
  }
  return settings;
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
  const SearchMethod method(settingsFor(job));
  SpectrumFiles files(job.spectra_paths, method);
  UntilCorrupt spectra(files);
  const SearchSpace space = clock.time(Stage::kDatabase, [&] {
    return loadSearchSpace(job.database_paths, method, console.warner());
  });
  const CrosslinkResults results = searchCrosslinks(
      spectra, space, method, options, job.outputFiles().front().second, console, clock);

  FileWarnings file_warnings(job, console.warner());
  for (std::size_t file = 0; file < spectra.finishedFiles(); ++file) {
    file_warnings.add(
        {{.file = file, .is_first = true, .is_last = true, .counts = results.counts[file]}, 0, {}});
  }
  const FinishedCrosslinks search{job, options, results, method.threads()};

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
  writeIfAsked(job.report_path,
               [&](OutputFile& file) { file.write(linkReportPage(search, lines, seconds)); });
  lines.emplace_back("Seconds", secondsLine(seconds));
  return lines;
}

}  // namespace prefilter
