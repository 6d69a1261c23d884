#include "io/job.h"

#include <array>
#include <ctime>
#include <filesystem>
#include <memory>
#include <utility>

#include "base/text.h"
#include "identify/results/search.h"
#include "io/chemistry_loader.h"
#include "io/crosslinks/crosslink_job.h"
#include "io/databases.h"
#include "io/file_warnings.h"
#include "io/outputs.h"
#include "io/shift_table.h"
#include "io/spectrum_files.h"

namespace prefilter {

std::string Job::shownPath(const std::string& path) const {
  return test_mode ? std::filesystem::path(path).filename().string() : path;
}

std::string Job::shownDate() const {
  if (test_mode) return "1999-12-31T23:59:59";
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%T", localtime_r(&now, &local))};
}

std::vector<std::string> Job::shownSpectraPaths() const {
  std::vector<std::string> paths = spectra_paths;
  for (std::string& path : paths) path = shownPath(path);
  return paths;
}

std::string Job::shownDatabases() const {
  std::string list;
  appendJoined(list, database_paths, ";", [&](const std::string& path) { return shownPath(path); });
  return list;
}

LabelledTexts Job::outputFiles() const {
  LabelledTexts files;
  for (const std::string& path : idxml_paths) files.emplace_back("-out", path);
  files.insert(files.end(), {{"-out_tsv", tsv_path},
                             {"-out_pin", pin_path},
                             {"-out_fasta", fasta_path},
                             {"-out_report", report_path},
                             {"-out_modifications", modifications_path},
                             {"-out_peptides", peptides_path},
                             {"-out_proteins", proteins_path},
                             {"-out_crosslinks", crosslinks_path},
                             {"-out_xifdr", xifdr_path},
                             {"-out_xiview", xiview_path}});
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  return files;
}

LabelledTexts runJob(const Job& job, Console& console) {
  StageClock clock;
  checkOutputs(job);
  if (job.crosslinks) return runCrosslinkJob(job, *job.crosslinks, console);
  Settings settings = job.settings;
  if (!job.listsHits()) settings.max_total_hits = 0;
  const auto openSpectra = [&](const SearchMethod& method) {
    return std::make_unique<SpectrumFiles>(job.spectra_paths, method);
  };
  const auto loadSpace = [&](const SearchMethod& method) {
    return loadSearchSpace(job.database_paths, method, console.warner());
  };
  Search search(std::move(settings), {openSpectra, loadSpace, loadCatalogue}, console, clock);
  const Settings& used = search.method().settings;
  if (used.discovers) {
    console.note(concat("Found:    ", search.discovered().size(),
                        " frequent shifts; searching with ",
                        declaringOptions(used.chemistry, used.modification_limits)));
  }

  Outputs outputs(job, used, search.space(), console.warner());
  FileWarnings warnings(job, console.warner());
  try {
    search.run({.reducer = outputs.reducer()}, [&](const Results& results) {
      warnings.add(results);
      outputs.add(results);
    });
  } catch (const CorruptInput&) {
    outputs.commitFinishedInputs(search.finish());
    throw;
  }
  writeCrosslinkOutputsEmpty(job, console.warner());
  return outputs.commit(search.finish(), clock);
}

}  // namespace prefilter
