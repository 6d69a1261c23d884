#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crosslinks/linker.h"
#include "identify/console.h"
#include "identify/method.h"
#include "identify/settings.h"
#include "io/databases.h"
#include "io/summary_text.h"
#include "peptides/search_space.h"

namespace prefilter {

/// One run of the tool. An output whose path is empty is not written.
struct Job {
  std::vector<std::string> spectra_paths;
  std::vector<std::string> database_paths;
  /// One for each spectra file, or none. Each is an idXML, unless its name says another format.
  std::vector<std::string> idxml_paths;
  std::string tsv_path;
  std::string pin_path;
  std::string fasta_path;
  std::string report_path;
  std::string modifications_path;
  std::string peptides_path;
  std::string proteins_path;
  /// These three need a linker.
  std::string crosslinks_path{};
  std::string xifdr_path{};
  std::string xiview_path{};
  Settings settings;
  std::optional<CrosslinkOptions> crosslinks{};
  ReductionOptions reduction;
  /// Each option's name and value, for the report.
  LabelledTexts options;
  /// Leaves the date and folders out of the outputs, so that they can be compared between runs.
  bool test_mode = false;

  /// As the outputs name a file, and the time, as in 1999-12-31T23:59:59.
  [[nodiscard]] std::string shownPath(const std::string& path) const;
  [[nodiscard]] std::string shownDate() const;
  [[nodiscard]] std::vector<std::string> shownSpectraPaths() const;
  /// Separated by semicolons.
  [[nodiscard]] std::string shownDatabases() const;

  [[nodiscard]] bool listsHits() const {
    return !(idxml_paths.empty() && tsv_path.empty() && pin_path.empty());
  }
  [[nodiscard]] bool listsProteins() const {
    return !(peptides_path.empty() && proteins_path.empty());
  }
  /// The option and the path of each output that is asked for.
  [[nodiscard]] LabelledTexts outputFiles() const;
};

/// Searches the job's spectra and writes its outputs. Returns the lines that sum it up.
LabelledTexts runJob(const Job& job, Console& console);

}  // namespace prefilter
