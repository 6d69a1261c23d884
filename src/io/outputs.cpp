#include "io/outputs.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/text.h"
#include "io/output_file.h"
#include "io/report_page.h"
#include "io/shift_table.h"

namespace prefilter {
namespace {

/// Unless `path` is empty.
template <typename Write>
void writeFile(const std::string& path, Write write) {
  if (path.empty()) return;
  OutputFile file(path);
  write(file);
  file.commit();
}

}  // namespace

void checkOutputs(const Job& job) {
  if (!job.idxml_paths.empty() && job.idxml_paths.size() != job.spectra_paths.size()) {
    throw InvalidOption(concat("-out needs one file for each of -in, but there are ",
                               job.idxml_paths.size(), " for ", job.spectra_paths.size()));
  }
}

Outputs::Outputs(const Job& job, const Settings& settings, const SearchSpace& space, Warn warn)
    : job_(job), settings_(settings), space_(space), warn_(std::move(warn)) {
  if (job.listsHits() || job.listsProteins() || !job.report_path.empty()) {
    using enum MatchStore::Peaks;
    const MatchStore::Peaks peaks = job.report_path.empty() ? kOfNone : kOfSome;
    store_.emplace(job.outputFiles().front().second, space, settings.threads(),
                   job.listsHits() ? settings.top_hits : 1,
                   settings.reports_fragments ? kOfAll : peaks);
  }
  if (job.fasta_path.empty()) return;
  reducer_.emplace(space, job.reduction, settings_.top_hits, job.fasta_path);
  if (space.database.decoyCount() == 0) {
    warn_(
        "the reduced database will have no decoys, and decoys that are made from it afterwards "
        "would understate the FDR; leave out -decoys:mode off");
  }
}

void Outputs::add(const Results& results) {
  if (store_) store_->add(results);
}

LabelledTexts Outputs::commit(const Summary& summary, StageClock& clock) {
  std::optional<FinishedSearch> search;
  std::optional<Study> study;
  const std::optional<Reduction> reduction = clock.time(Stage::kWriting, [&] {
    if (store_) writeHitTables(search.emplace(job_, settings_, space_, *store_, summary));
    if (job_.listsProteins() || !job_.report_path.empty()) {
      // The report counts only what passes, on which the other peptides have no bearing.
      study.emplace(*search, job_.listsProteins() ? 1 : kUsualFdr);
    }
    writeFile(job_.peptides_path, [&](OutputFile& file) { study->writePeptideTable(file); });
    writeFile(job_.proteins_path, [&](OutputFile& file) { study->writeProteinTable(file); });
    writeFile(job_.modifications_path,
              [&](OutputFile& file) { file.write(shiftTable(summary.shifts)); });
    return writeReducedDatabase(summary);
  });

  LabelledTexts lines = summaryLines(
      summary, study ? std::optional(study->identifiedGroups()) : std::nullopt, reduction);
  // The report comes last, since it shows the time of all else.
  const LabelledSeconds seconds = secondsSoFar(clock);
  for (const std::string& warning : summary.warnings) warn_(warning);
  writeFile(job_.report_path,
            [&](OutputFile& file) { file.write(reportPage(*search, *study, lines, seconds)); });
  lines.emplace_back("Seconds", secondsLine(seconds));
  return lines;
}

void Outputs::commitFinishedInputs(const Summary& summary) const {
  if (!store_ || job_.idxml_paths.empty()) return;
  for (std::size_t input = 0; input < store_->finishedInputs(); ++input) {
    writeHits({job_, settings_, space_, *store_, summary}, input, job_.idxml_paths[input]);
  }
}

void Outputs::writeHitTables(const FinishedSearch& search) const {
  commitFinishedInputs(search.summary);
  writeFile(job_.tsv_path, [&](OutputFile& file) { writeHitTable(search, file); });
  writeFile(job_.pin_path, [&](OutputFile& file) { writePin(search, file); });
}

std::optional<Reduction> Outputs::writeReducedDatabase(const Summary& summary) {
  if (!reducer_) return std::nullopt;
  reducer_->keepScoresFrom(
      leastScoresToKeep(summary.first_hits, summary.identified.has_value(), settings_.score));
  const Reduction reduction =
      writeReducedFasta(job_.fasta_path, *reducer_, space_, settings_.decoys.tag);
  if (reduction.residues == 0) warn_("nothing was selected, so -out_fasta is empty");
  return reduction;
}

}  // namespace prefilter
