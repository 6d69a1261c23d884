#include "pipeline/outputs.h"

#include <QDateTime>
#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/parallel.h"
#include "output/idxml_writer.h"
#include "output/pin_writer.h"
#include "output/tsv_writer.h"
#include "report/report_page.h"

namespace prefilter {
namespace {

// About a megabyte of text for each output.
constexpr std::size_t kHitsPerBlock = 2000;
constexpr std::size_t kPlacesPerBlock = 20'000;

/// The first spectrum of each block of text, and the end of the last block.
std::vector<std::size_t> blockStarts(std::span<const HitList> lists, const PeptideTable& peptides) {
  std::vector<std::size_t> starts{0};
  std::size_t hits = 0;
  std::size_t places = 0;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    hits += lists[i].size();
    for (const Hit& hit : lists[i]) places += peptides[hit.row].places.size();
    if (hits < kHitsPerBlock && places < kPlacesPerBlock && i + 1 < lists.size()) continue;
    starts.push_back(i + 1);
    hits = places = 0;
  }
  return starts;
}

std::string dateOf(const Job& job) {
  if (job.test_mode) return "1999-12-31T23:59:59";
  return QDateTime::currentDateTime().toString(Qt::ISODate).toStdString();
}

}  // namespace

Outputs::Outputs(const Job& job, const SearchSpace& space, Warn warn)
    : job_(job),
      space_(space),
      warn_(std::move(warn)),
      scoring_(job.options.score, job.options.fragment.tolerance),
      windows_(job.options.precursor),
      description_{job.options, space.decoys, shownPath(job.database_path), dateOf(job)} {
  if (!job.tsv_path.empty()) {
    whole_job_writers_.push_back(std::make_unique<TsvWriter>(job.tsv_path, space.database));
  }
  if (!job.pin_path.empty()) {
    whole_job_writers_.push_back(
        std::make_unique<PinWriter>(job.pin_path, FeatureSet(job.options), space.database));
  }
  if (!job.fasta_path.empty())
    selection_.emplace(space, job.selection, job.options.top_hits, job.fasta_path);
  if (!job.report_path.empty()) statistics_.emplace();
  if (selection_ && space.database.decoyCount() == 0) {
    warn_(
        "the reduced database will have no decoys, and decoys that are made from it afterwards "
        "would understate the FDR; leave out -decoys:mode off");
  }
}

std::string Outputs::shownPath(const std::string& path) const {
  return job_.test_mode ? std::filesystem::path(path).filename().string() : path;
}

void Outputs::add(const FilePart& part, std::span<const HitList> hits,
                  const PeptideTable& peptides) {
  if (part.is_first && !job_.idxml_paths.empty()) {
    current_idxml_ = std::make_unique<IdXmlWriter>(job_.idxml_paths[part.file], description_,
                                                   shownPath(job_.spectra_paths[part.file]),
                                                   FeatureSet(job_.options), space_.database);
  }
  std::vector<MatchWriter*> writers;
  if (current_idxml_) writers.push_back(current_idxml_.get());
  for (const auto& writer : whole_job_writers_) writers.push_back(writer.get());
  if (!writers.empty() || statistics_) writeMatches(part, hits, peptides, writers);
  if (selection_) selection_->add(hits, peptides);
  spectra_before_ += hits.size();

  if (part.is_last && current_idxml_) {
    current_idxml_->commit();
    current_idxml_.reset();
  }
}

void Outputs::writeMatches(const FilePart& part, std::span<const HitList> hits,
                           const PeptideTable& peptides, std::span<MatchWriter* const> writers) {
  struct Scratch {
    MatchMaker maker;
    std::vector<std::string> texts;
  };
  const unsigned threads = job_.options.threads();
  std::vector<Scratch> scratch(threads, {MatchMaker(space_, job_.options, scoring_, windows_),
                                         std::vector<std::string>(writers.size())});
  const std::string file = shownPath(job_.spectra_paths[part.file]);
  const std::vector<std::size_t> starts = blockStarts(hits, peptides);

  const auto format = [&](std::size_t block, unsigned worker) {
    auto& [maker, texts] = scratch[worker];
    for (std::string& text : texts) text.clear();
    for (std::size_t i = starts[block]; i < starts[block + 1]; ++i) {
      const SpectrumMatches result{file, spectra_before_ + i, part.spectra[i],
                                   maker.describe(part.spectra[i], hits[i], peptides)};
      if (statistics_) statistics_->add(result.number, result.spectrum, result.matches);
      if (result.matches.empty()) continue;
      for (std::size_t w = 0; w < writers.size(); ++w) writers[w]->format(result, texts[w]);
    }
  };
  const auto write = [&](std::size_t, unsigned worker) {
    for (std::size_t w = 0; w < writers.size(); ++w) writers[w]->write(scratch[worker].texts[w]);
  };
  parallelThenInOrder(starts.size() - 1, threads, format, write);
}

void Outputs::commit(Summary& summary) {
  for (const auto& writer : whole_job_writers_) writer->commit();
  if (!selection_) return;
  summary.reduction =
      writeReducedFasta(job_.fasta_path, *selection_, space_, job_.options.decoys.tag);
  if (summary.reduction->residues == 0) warn_("nothing was selected, so -out_fasta is empty");
}

void Outputs::writeReport(const Summary& summary) const {
  if (!statistics_) return;
  const Findings findings =
      examine(*statistics_, job_.options, summary.spectra.searched, summary.decoy_proteins > 0);
  for (const std::string& warning : findings.warnings) warn_(warning);

  ReportContent content{findings, job_.options.precursor, dateOf(job_), countLines(summary)};
  for (std::size_t stage = 0; stage < kStageNames.size(); ++stage) {
    content.stage_seconds.emplace_back(kStageNames[stage], summary.stage_seconds[stage]);
  }
  content.stage_seconds.emplace_back("total", summary.total_seconds);
  for (const std::string& path : job_.spectra_paths) {
    content.settings.emplace_back("-in", shownPath(path));
  }
  content.settings.emplace_back("-database", shownPath(job_.database_path));
  content.settings.insert(content.settings.end(), job_.settings.begin(), job_.settings.end());

  OutputFile file(job_.report_path);
  file.write(reportPage(content));
  file.commit();
}

}  // namespace prefilter
