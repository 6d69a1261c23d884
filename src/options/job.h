#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "options/fdr_options.h"
#include "options/option_values.h"
#include "search/crosslinks/linker.h"
#include "search/settings.h"

namespace prefilter {

using LabelledTexts = std::vector<std::pair<std::string, std::string>>;

class NextEngine;

/// What one call of the tool or of Python asks for. An output whose path is empty is not written.
struct Job {
  std::vector<std::string> spectra_paths;
  std::vector<std::string> database_paths;
  /// One for each spectra file, or none. Each is an idXML, unless its name says another format.
  std::vector<std::string> hit_paths;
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
  FdrChoices fdr{};
  /// Each option's name and value, for the report.
  LabelledTexts options;
  /// Leaves the date and folders out of the outputs, so that they can be compared between runs.
  bool test_mode = false;
  /// For a front end that takes the hits themselves, a folder for the run's spool.
  std::string scratch_folder{};
  /// What `settings` was read from. Only learning needs them.
  std::shared_ptr<const OptionValues> values{};
  /// For what is learned, as an INI file.
  std::string settings_path{};
  /// The file of -next_parameters, or null, and the path for its copy.
  std::shared_ptr<const NextEngine> next_engine{};
  std::string parameters_path{};
  /// The search that this file describes, as options to put on top of the defaults.
  std::vector<OptionWords> next_search{};

  /// As the outputs name a file, and the time, as in 1999-12-31T23:59:59.
  [[nodiscard]] std::string shownPath(const std::string& path) const;
  [[nodiscard]] std::string shownDate() const;
  [[nodiscard]] std::vector<std::string> shownPaths(std::vector<std::string> paths) const;
  [[nodiscard]] std::vector<std::string> shownSpectraPaths() const {
    return shownPaths(spectra_paths);
  }

  /// The limit on hits guards the disk, so these have it only if an output lists hits.
  [[nodiscard]] Settings searchSettings() const;
  /// The spool lies beside it.
  [[nodiscard]] std::string scratchPath() const {
    return scratch_folder.empty() ? outputFiles().front().second : scratch_folder + "/hits";
  }

  [[nodiscard]] bool listsHits() const {
    const bool lists_links =
        !(crosslinks_path.empty() && xifdr_path.empty() && xiview_path.empty());
    return !(hit_paths.empty() && tsv_path.empty() && pin_path.empty() && scratch_folder.empty()) ||
           (crosslinks && lists_links);
  }
  [[nodiscard]] bool listsProteins() const {
    return !(peptides_path.empty() && proteins_path.empty());
  }
  /// The option and the path of each output that is asked for.
  [[nodiscard]] LabelledTexts outputFiles() const;
};

/// The options that name one output each, with their places in a job.
inline constexpr auto kOutputPaths = std::to_array<std::pair<const char*, std::string Job::*>>({
    {"out_tsv", &Job::tsv_path},
    {"out_pin", &Job::pin_path},
    {"out_fasta", &Job::fasta_path},
    {"out_report", &Job::report_path},
    {"out_modifications", &Job::modifications_path},
    {"out_peptides", &Job::peptides_path},
    {"out_proteins", &Job::proteins_path},
    {"out_crosslinks", &Job::crosslinks_path},
    {"out_xifdr", &Job::xifdr_path},
    {"out_xiview", &Job::xiview_path},
    {"out_settings", &Job::settings_path},
    {"out_parameters", &Job::parameters_path},
});

}  // namespace prefilter
