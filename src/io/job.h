#pragma once

#include <string>
#include <vector>

#include "identify/console.h"
#include "identify/method.h"
#include "identify/settings.h"
#include "io/summary_text.h"
#include "peptides/search_space.h"

namespace prefilter {

/// One run of the tool. An output whose path is empty is not written.
struct Job {
  std::vector<std::string> spectra_paths;
  std::string database_path;
  /// One for each spectra file, or none.
  std::vector<std::string> idxml_paths;
  std::string tsv_path;
  std::string pin_path;
  std::string fasta_path;
  std::string report_path;
  std::string modifications_path;
  Settings settings;
  ReductionOptions reduction;
  /// Each option's name and value, for the report.
  LabelledTexts options;
  /// Leaves the date and folders out of the outputs, so that they can be compared between runs.
  bool test_mode = false;

  /// As the outputs name a file, and the time, as in 1999-12-31T23:59:59.
  [[nodiscard]] std::string shownPath(const std::string& path) const;
  [[nodiscard]] std::string shownDate() const;
  [[nodiscard]] bool listsHits() const {
    return !(idxml_paths.empty() && tsv_path.empty() && pin_path.empty());
  }
  [[nodiscard]] bool hasOutputs() const {
    return listsHits() ||
           !(fasta_path.empty() && report_path.empty() && modifications_path.empty());
  }
};

/// The proteins of a FASTA file with their decoys, and the chemistry that the settings name.
SearchSpace loadSearchSpace(const std::string& path, const SearchMethod& method, const Warn& warn);

/// Searches the job's spectra and writes its outputs. Returns the lines that sum it up.
LabelledTexts runJob(const Job& job, Console& console);

}  // namespace prefilter
