#include "write/outputs.h"

#include <algorithm>
#include <exception>
#include <functional>
#include <iterator>
#include <optional>
#include <vector>

#include "base/errors.h"
#include "base/on_one_thread.h"
#include "base/parallel.h"
#include "base/text.h"
#include "options/next/next_engine.h"
#include "search/host_budget.h"
#include "write/crosslinks/link_writers.h"
#include "write/exchange/hit_writers.h"
#include "write/next_search.h"
#include "write/report/report_page.h"
#include "write/settings_ini.h"
#include "write/summary_text.h"
#include "write/tables/cells.h"
#include "write/tables/link_table.h"
#include "write/tables/protein_tables.h"
#include "write/tables/shift_table.h"

namespace prefilter {
namespace {

/// Calls `write(arguments..., file)`, unless `path` is empty.
template <typename Write, typename... Arguments>
void writeFile(const std::string& path, Write write, const Arguments&... arguments) {
  if (path.empty()) return;
  OutputFile file(path);
  write(arguments..., file);
  file.commit();
}

/// Calls `write(input, draft)`, which may leave its file in `draft` to be committed. A small file
/// has too few blocks for all threads, so each thread takes whole ones. Those are committed
/// together, since each would wait for the disk longer than it is formatted.
template <typename Search, typename Write>
void forEachHitFile(const Search& search, Write write) {
  constexpr std::uint64_t kMatchesToKeepThreadBusy = 4000;
  // Each stays open, and a process may have as few as 256 open files.
  constexpr std::size_t kMostDrafts = 128;
  const std::size_t files = std::min(search.job.hit_paths.size(), search.matches.finishedInputs());
  const unsigned threads = HostBudget(search.settings).threads();
  std::vector<std::size_t> small;
  for (std::size_t input = 0; input < files; ++input) {
    if (files >= threads &&
        search.matches.inputs()[input].matches < threads * kMatchesToKeepThreadBusy) {
      small.push_back(input);
      continue;
    }
    std::optional<OutputFile> draft;
    write(input, draft);
    if (draft) draft->commit();
  }
  for (std::size_t first = 0; first < small.size(); first += kMostDrafts) {
    std::vector<std::optional<OutputFile>> drafts(std::min(kMostDrafts, small.size() - first));
    std::exception_ptr failure;
    try {
      parallelFor(drafts.size(), threads, [&](std::size_t i, unsigned) {
        const OnOneThread alone;
        write(small[first + i], drafts[i]);
        if (drafts[i]) drafts[i]->finish();
      });
    } catch (const CannotWrite&) {
      failure = std::current_exception();
    }
    parallelFor(drafts.size(), threads, [&](std::size_t i, unsigned) {
      if (drafts[i] && drafts[i]->isFinished()) drafts[i]->commit();
    });
    if (failure) std::rethrow_exception(failure);
  }
}

void writeText(std::string_view text, OutputFile& file) { file.write(text); }

void writePeptideOutputs(const FinishedSearch& search) {
  const Job& job = search.job;
  writeFile(job.tsv_path, writeHitTable, search);
  writeFile(job.pin_path, writePin, search);
  writeFile(job.peptides_path, writePeptideTable, search);
  writeFile(job.proteins_path, writeProteinTable, search);
  writeFile(job.modifications_path, writeText, shiftTable(search.summary.shifts));
}

// A KNIME node gives every output a file, so one that does not apply is no error.
void writeLinkOutputsEmpty(const Job& job, const Warn& warn) {
  const auto write = [&](std::string_view option, const std::string& path,
                         std::string_view header) {
    if (!path.empty()) warn(concat(option, " stays empty without -crosslink:linker"));
    writeFile(path, writeText, header);
  };
  write("-out_crosslinks", job.crosslinks_path, headerOf(LinkTable()));
  write("-out_xifdr", job.xifdr_path, kXiHeader);
  write("-out_xiview", job.xiview_path, kXiHeader);
}

void writePeptideOutputsEmpty(const Finished& search, const Warn& warn) {
  Job others;
  for (const auto path :
       {&Job::pin_path, &Job::modifications_path, &Job::peptides_path, &Job::proteins_path})
    others.*path = search.job.*path;
  for (const auto& [option, path] : others.outputFiles()) {
    warn(option + " stays empty with -crosslink:linker; see -out_crosslinks");
  }
  Spool unused(search.job.scratchPath());
  const FoundProteins no_proteins;
  writePeptideOutputs({{others, search.settings, search.catalogue, search.space, {}},
                       PeptideMatches(unused, {}, search.space),
                       &no_proteins});
}

std::optional<Reduction> writeReducedDatabase(const Finished& search, const Warn& warn,
                                              StageClock& clock) {
  if (search.reducer == nullptr) return std::nullopt;
  const Job& job = search.job;
  const Reduction reduction = clock.time(Stage::kWriting, [&] {
    return writeReducedFasta(job.fasta_path, *search.reducer, search.space,
                             search.settings.decoys.tag,
                             !job.next_engine || job.next_engine->findsTagAsSuffix());
  });
  if (!job.parameters_path.empty())
    writeFile(job.parameters_path, writeText, nextParametersText(job, warn));
  if (!job.crosslinks) warnOfUnknownTag(job, reduction, warn);
  return reduction;
}

/// The report comes last, since it shows the time of all else.
template <typename Search, typename Page>
LabelledTexts withReport(const Search& search, Page page, LabelledTexts lines,
                         const StageClock& clock) {
  if (!search.job.settings_path.empty())
    writeFile(search.job.settings_path, writeText, settingsIni(search));
  const LabelledSeconds seconds = secondsSoFar(clock);
  writeFile(search.job.report_path,
            [&](OutputFile& file) { file.write(page(search, lines, seconds)); });
  lines.emplace_back("Seconds", secondsLine(seconds));
  return lines;
}

}  // namespace

bool isIdParquet(std::string_view path) {
  constexpr std::string_view kEnding = ".idparquet";
  return equalIgnoringCase(path.substr(path.size() - std::min(path.size(), kEnding.size())),
                           kEnding);
}

void checkOutputs(const Job& job, IdParquetWriter idparquet) {
  if (std::ranges::any_of(job.hit_paths, isIdParquet) && idparquet == nullptr) {
    throw InvalidOption(
        "-out cannot be idparquet in the TOPP tool; the command peptideprefilter of the Python "
        "package writes it");
  }
  if (!job.hit_paths.empty() && job.hit_paths.size() != job.spectra_paths.size()) {
    throw InvalidOption(concat("-out needs one file for each of -in, but there are ",
                               job.hit_paths.size(), " for ", job.spectra_paths.size()));
  }
  if (!job.crosslinks) return;
  for (const std::string& path : job.hit_paths) {
    if (isIdParquet(path) ||
        (hitWriterFor(path) != writeIdXml && hitWriterFor(path) != writeMzIdentMl))
      throw InvalidOption("-out must be an idXML or an mzIdentML with -crosslink:linker");
  }
  if (!job.fasta_path.empty() && job.reduction.level != EntryLevel::kProtein) {
    throw InvalidOption("-crosslink:linker needs -out_fasta_level protein");
  }
}

LabelledTexts writeOutputs(const FinishedSearch& search, const Warn& warn, StageClock& clock,
                           IdParquetWriter idparquet) {
  const Job& job = search.job;
  clock.time(Stage::kWriting, [&] {
    forEachHitFile(search, [&](std::size_t i, std::optional<OutputFile>& draft) {
      const std::string& path = job.hit_paths[i];
      const auto write = [&](const std::string& to) { writeFile(to, hitWriterFor(to), search, i); };
      isIdParquet(path) ? idparquet(path, write)
                        : hitWriterFor(path)(search, i, draft.emplace(path));
    });
    if (!search.is_complete) return;
    writeLinkOutputsEmpty(job, warn);
    writePeptideOutputs(search);
  });
  if (!search.is_complete) return {};
  const std::optional<Reduction> reduction = writeReducedDatabase(search, warn, clock);
  if (reduction && reduction->residues == 0) warn("nothing was selected, so -out_fasta is empty");
  return withReport(search, reportPage, summaryLines(search, search.proteins, reduction), clock);
}

LabelledTexts writeOutputs(const FinishedCrosslinks& search, const Warn& warn, StageClock& clock,
                           IdParquetWriter /*idparquet*/) {
  const Job& job = search.job;
  clock.time(Stage::kWriting, [&] {
    forEachHitFile(search, [&](std::size_t i, std::optional<OutputFile>& draft) {
      const bool is_idxml = hitWriterFor(job.hit_paths[i]) == writeIdXml;
      (is_idxml ? writeLinkIdXml : writeLinkMzIdentMl)(search, i, draft.emplace(job.hit_paths[i]));
    });
    if (!search.is_complete) return;
    writeFile(job.crosslinks_path, writeLinkTable, search);
    writeFile(job.tsv_path, writeSingleTable, search);
    writeFile(job.xifdr_path, writeXiTable, search, XiReader::kFdr);
    writeFile(job.xiview_path, writeXiTable, search, XiReader::kView);
    writePeptideOutputsEmpty(search, warn);
  });
  if (!search.is_complete) return {};
  LabelledTexts lines = summaryLines(search, nullptr, writeReducedDatabase(search, warn, clock));
  if (search.database.decoyCount() > 0)
    std::ranges::copy(acceptedLinkLines(search.firsts, search.options.fdr),
                      std::back_inserter(lines));
  return withReport(search, linkReportPage, std::move(lines), clock);
}

}  // namespace prefilter
