#include "io/outputs.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "io/output_file.h"
#include "io/report_page.h"
#include "io/shift_table.h"

namespace prefilter {
namespace {

// About a megabyte of text for each output.
constexpr std::size_t kHitsPerBlock = 2000;
constexpr std::size_t kOccurrencesPerBlock = 20'000;

/// The first spectrum of each block of text, and the end of the last block.
std::vector<std::size_t> blockStarts(std::span<const MatchList> lists) {
  std::vector<std::size_t> starts{0};
  std::size_t hits = 0;
  std::size_t positions = 0;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    hits += lists[i].size();
    for (const Match& match : lists[i]) positions += match.peptide.positions.size();
    if (hits < kHitsPerBlock && positions < kOccurrencesPerBlock && i + 1 < lists.size()) continue;
    starts.push_back(i + 1);
    hits = positions = 0;
  }
  return starts;
}

void writeFile(const std::string& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

using Inode = std::pair<dev_t, ino_t>;

std::optional<Inode> inodeOf(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return Inode(status.st_dev, status.st_ino);
}

}  // namespace

void checkOutputs(const Job& job) {
  if (!job.idxml_paths.empty() && job.idxml_paths.size() != job.spectra_paths.size()) {
    throw InvalidOption(concat("-out needs one file for each of -in, but there are ",
                               job.idxml_paths.size(), " for ", job.spectra_paths.size()));
  }

  if (std::ranges::count(job.idxml_paths, "") > 0) {
    throw InvalidOption("-out has an empty file name");
  }

  // An input is known by its inode, under any name. An output may have none yet.
  std::map<std::optional<Inode>, std::string> inputs{{inodeOf(job.database_path), "-database"}};
  for (const std::string& path : job.spectra_paths) inputs[inodeOf(path)] = "-in";
  inputs.erase(std::nullopt);
  std::map<std::filesystem::path, std::string> outputs;

  const auto check = [&](const std::string& path, const std::string& option) {
    if (path.empty()) return;
    const auto clashWith = [&](const std::string& other) {
      return InvalidOption(concat(option, " would replace '", path, "', a file of ", other));
    };
    const auto input = inputs.find(inodeOf(path));
    if (input != inputs.end()) throw clashWith(input->second);
    const OutputFile never_committed(path);
    std::error_code error;
    const auto [output, is_new] = outputs.try_emplace(
        std::filesystem::weakly_canonical(std::filesystem::absolute(path), error), option);
    if (error) throw CannotWrite(path, error.message());
    if (!is_new) throw clashWith(output->second);
  };
  for (const std::string& path : job.idxml_paths) check(path, "-out");
  check(job.tsv_path, "-out_tsv");
  check(job.pin_path, "-out_pin");
  check(job.fasta_path, "-out_fasta");
  check(job.report_path, "-out_report");
  check(job.modifications_path, "-out_modifications");
}

Outputs::Outputs(const Job& job, const SearchMethod& method, const SearchSpace& space, Warn warn)
    : job_(job), settings_(method.settings), space_(space), warn_(std::move(warn)) {
  if (!job.idxml_paths.empty()) writers_.push_back(makeIdXmlWriter(job, settings_, space));
  if (!job.tsv_path.empty()) {
    writers_.push_back(makeTsvWriter(job.tsv_path, space.database));
  }
  if (!job.pin_path.empty()) {
    writers_.push_back(makePinWriter(job.pin_path, settings_, space.database));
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
  if (!writers_.empty()) writeMatches(results);
  if (!results.part.is_last) return;
  for (const auto& writer : writers_) writer->endInput();
}

void Outputs::writeMatches(const Results& results) const {
  struct Scratch {
    std::vector<std::string> texts;
    std::vector<PeptideDescription> peptides{};
  };
  std::vector<Scratch> scratch(settings_.threads(), {std::vector<std::string>(writers_.size())});
  const std::string file = job_.shownPath(job_.spectra_paths[results.part.file]);
  const std::vector<std::size_t> starts = blockStarts(results.matches);

  const auto format = [&](std::size_t block, unsigned worker) {
    auto& [texts, peptides] = scratch[worker];
    for (std::string& text : texts) text.clear();
    for (std::size_t i = starts[block]; i < starts[block + 1]; ++i) {
      const MatchList& matches = results.matches[i];
      if (matches.empty()) continue;
      peptides.resize(std::max(peptides.size(), matches.size()));
      for (std::size_t rank = 0; rank < matches.size(); ++rank) {
        peptides[rank].assign(matches[rank].peptide, matches[rank].spelling.residues, space_);
      }
      const SpectrumMatches result{file, results.first_number + i, results.spectra[i], matches,
                                   std::span(peptides).first(matches.size())};
      for (std::size_t w = 0; w < writers_.size(); ++w) writers_[w]->format(result, texts[w]);
    }
  };
  const auto write = [&](std::size_t, unsigned worker) {
    for (std::size_t w = 0; w < writers_.size(); ++w) writers_[w]->write(scratch[worker].texts[w]);
  };
  parallelThenInOrder(starts.size() - 1, settings_.threads(), format, write);
}

void Outputs::commitFinishedInputs(const Summary& summary) {
  if (!job_.idxml_paths.empty()) writers_.front()->commit(summary);
}

std::optional<Reduction> Outputs::commit(const Summary& summary) {
  for (const auto& writer : writers_) writer->commit(summary);
  if (!job_.modifications_path.empty())
    writeFile(job_.modifications_path, shiftTable(summary.shifts));
  if (!reducer_) return std::nullopt;
  const Reduction reduction =
      writeReducedFasta(job_.fasta_path, *reducer_, space_, settings_.decoys.tag);
  if (reduction.residues == 0) warn_("nothing was selected, so -out_fasta is empty");
  return reduction;
}

void Outputs::writeReport(const Summary& summary, const LabelledTexts& lines,
                          const LabelledSeconds& seconds) const {
  for (const std::string& warning : summary.warnings) warn_(warning);
  ReportContent content{summary, settings_.precursor, job_.shownDate(), lines, seconds};
  content.declaring_options = declaringOptions(withShifts(settings_.chemistry, summary.shifts));
  for (const std::string& path : job_.spectra_paths) {
    content.settings.emplace_back("-in", job_.shownPath(path));
  }
  content.settings.emplace_back("-database", job_.shownPath(job_.database_path));
  content.settings.insert(content.settings.end(), job_.options.begin(), job_.options.end());

  writeFile(job_.report_path, reportPage(content));
}

}  // namespace prefilter
