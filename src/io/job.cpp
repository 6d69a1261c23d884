#include "io/job.h"

#include <QDateTime>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/text.h"
#include "identify/run.h"
#include "io/chemistry_loader.h"
#include "io/fasta_reader.h"
#include "io/file_warnings.h"
#include "io/outputs.h"
#include "io/shift_table.h"
#include "io/spectrum_files.h"

namespace prefilter {
namespace {

/// The first of the two searches of -modifications:discover.
std::vector<FrequentShift> discoverShifts(const Job& job, const SearchSpace& space,
                                          std::span<const Modification> catalogue, Console& console,
                                          StageClock& clock) {
  const SearchMethod method(discoverySettings(job.settings));
  SpectrumFiles spectra(job.spectra_paths, method);
  Summarizer summarizer(space, method, {.catalogue = catalogue});
  Run(method, spectra, console, clock).identify(space, summarizer, [](const Results&) {});
  return summarizer.finish().shifts;
}

}  // namespace

std::string Job::shownPath(const std::string& path) const {
  return test_mode ? std::filesystem::path(path).filename().string() : path;
}

std::string Job::shownDate() const {
  if (test_mode) return "1999-12-31T23:59:59";
  return QDateTime::currentDateTime().toString(Qt::ISODate).toStdString();
}

SearchSpace loadSearchSpace(const std::string& path, const SearchMethod& method, const Warn& warn) {
  const Settings& settings = method.settings;
  const Chemistry chemistry = loadChemistry(settings.chemistry);
  SearchSpace space{chemistry, Alphabet(chemistry, warn), settings.digestion,
                    settings.modification_limits};
  space.database = readFasta(path, settings.decoys, method.budget, warn);
  space.decoys = provideDecoys(space.database, settings.decoys, chemistry.cleavage,
                               settings.digestion.specificity, settings.threads(), warn);
  return space;
}

LabelledTexts runJob(const Job& job, Console& console) {
  StageClock clock;
  checkOutputs(job);
  SearchMethod method(job.settings);
  Settings& settings = method.settings;
  if (!job.listsHits()) settings.max_total_hits = 0;

  SpectrumFiles spectra(job.spectra_paths, method);
  // Without discovery, it starts the engine and reads while the proteins are loaded.
  std::unique_ptr<Run> run;
  if (!settings.discovers) run = std::make_unique<Run>(method, spectra, console, clock);
  SearchSpace space = clock.time(Stage::kDatabase, [&] {
    return loadSearchSpace(job.database_path, method, console.warner());
  });

  const bool shows_shifts = !job.report_path.empty() || !job.modifications_path.empty();
  std::vector<Modification> catalogue;
  if (settings.discovers || shows_shifts) catalogue = loadCatalogue();
  std::vector<FrequentShift> discovered;
  if (settings.discovers) {
    discovered = discoverShifts(job, space, catalogue, console, clock);
    addModifications(discovered, settings, space);
    console.note(concat("Found:    ", discovered.size(), " frequent shifts; searching with ",
                        declaringOptions(settings.chemistry)));
    run = std::make_unique<Run>(method, spectra, console, clock);
  }

  Outputs outputs(job, method, space, console.warner());
  FileWarnings warnings(job, console.warner());
  Summarizer::Extras extras{.warnings = !job.report_path.empty(), .reducer = outputs.reducer()};
  if (shows_shifts && !settings.discovers) extras.catalogue = catalogue;
  Summarizer summarizer(space, method, extras);
  try {
    run->identify(space, summarizer, [&](const Results& results) {
      warnings.add(results);
      outputs.add(results);
    });
  } catch (const CorruptInput&) {
    outputs.commitFinishedInputs(summarizer.finish());
    throw;
  }

  Summary summary = summarizer.finish();
  if (settings.discovers) summary.shifts = std::move(discovered);
  const std::optional<Reduction> reduction =
      clock.time(Stage::kWriting, [&] { return outputs.commit(summary); });
  LabelledTexts lines = summaryLines(summary, reduction);
  const LabelledSeconds seconds = secondsSoFar(clock);
  if (!job.report_path.empty()) outputs.writeReport(summary, lines, seconds);
  lines.emplace_back("Seconds", secondsLine(seconds));
  return lines;
}

}  // namespace prefilter
