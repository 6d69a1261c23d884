#pragma once

#include <string>
#include <utility>
#include <vector>

#include "options/search_options.h"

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
  SearchOptions options;
  SelectionOptions selection;
  /// Each option's name and value, for the report.
  std::vector<std::pair<std::string, std::string>> settings;
  /// Leaves the date and folders out of the outputs, so that they can be compared between runs.
  bool test_mode = false;

  [[nodiscard]] bool listsHits() const {
    return !(idxml_paths.empty() && tsv_path.empty() && pin_path.empty());
  }
  [[nodiscard]] bool hasOutputs() const {
    return listsHits() || !(fasta_path.empty() && report_path.empty());
  }
};

/// Finds, before any work is done, outputs that cannot be written or would replace another file of
/// the job. Throws InvalidOption or CannotWrite.
void checkOutputs(const Job& job);

}  // namespace prefilter
