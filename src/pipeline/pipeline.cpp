#include "pipeline/pipeline.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "learn/discovery.h"
#include "learn/settings/learner.h"
#include "options/settings_reader.h"
#include "pipeline/further_selection.h"
#include "pipeline/link_analysis.h"
#include "pipeline/peptide_analysis.h"

namespace prefilter {
namespace {

SearchMethod firstPassOf(const Job& job, const SearchMethod& given) {
  if (job.crosslinks) return SearchMethod(firstStageSettings(given, *job.crosslinks));
  return given.settings.discovers ? SearchMethod(discoverySettings(given.settings, {})) : given;
}

/// The job's settings with what a sample of the spectra shows. `space` gets it too.
Settings learn(const Settings& given, SpectrumSample sample, SearchSpace& space, Run& run) {
  const Job& job = run.job;
  const ChemistryCatalogue& catalogue = run.front_end.catalogue;
  const auto engine = [&] { return run.engine.get(); };
  const LearnedOptions& learned = run.learned.emplace(run.clock.time(Stage::kLearning, [&] {
    return learnOptions({*job.values, given, catalogue, sample, job.shownSpectraPaths(), engine,
                         run.kept_pass, run.front_end.keeps_space},
                        space);
  }));
  run.console.note("Learned:  " + learned.inWords());
  if (learned.changes.empty()) return given;
  run.console.note("Repeat:   " + learned.repeatingOptions());
  const auto isOfCalibration = [](const auto& change) {
    return change.first.ends_with(":calibration");
  };
  if (!std::ranges::all_of(learned.changes, isOfCalibration)) run.kept_pass = nullptr;
  Job changed = job;
  changed.settings =
      readSettings(*job.values + learned.changes, catalogue, [](const std::string&) {});
  return changed.searchSettings();
}

Discovery discover(const Settings& given, SearchSpace& space, Run& run) {
  if (!given.discovers) return {given};
  const std::vector<Modification> names = namesForShifts(run.front_end.catalogue);
  Discovery found = discover(given, space, names, [&](const Settings& settings) {
    return explore(run, SearchMethod(settings), names);
  });
  const Settings& used = found.settings;
  run.console.note(concat("Found:    ", found.shifts.size(), " frequent shifts; searching with ",
                          declaringOptions(used.chemistry, used.modification_limits)));
  return found;
}

}  // namespace

void runPipeline(const Job& job, const FrontEnd& front_end, Console& console, StageClock& clock) {
  const std::size_t inputs = job.spectra_paths.size();
  if (const std::size_t count = job.settings.calibrations.size(); count > 1 && count != inputs) {
    throw InvalidOption(
        "the calibrations and -fragment:resolution need one value for each of -in, or one for all");
  }
  // Read and prepare. The engine starts and the first spectra come while the proteins are loaded.
  Pass* const kept = front_end.kept_pass;
  const SearchMethod given = kept != nullptr ? kept->method() : SearchMethod(job.searchSettings());
  const bool learns = given.settings.learning != Learning::kOff;
  EngineStart engine(given, /*is_needed=*/kept == nullptr, clock);
  Spool spool(job.scratchPath(), given.budget.spoolBytes());
  const bool reads_again = learns || given.settings.discovers || selectsFurther(job);
  SpectrumSampler sampler(inputs);
  SpectrumStore spectra(inputs, front_end.open_spectra, clock, reads_again ? &spool : nullptr);
  spectra.calibrateWith(given.settings.calibrations);
  if (learns) {
    spectra.beginToLook(given, std::bind_front(&SpectrumSampler::add, &sampler));
  } else {
    const SearchMethod first_pass = firstPassOf(job, given);
    spectra.prefetch(first_pass, shortBatchOf(first_pass));
  }
  const auto space = clock.time(Stage::kDatabase, [&] { return front_end.load_space(given); });
  Run run{job, front_end, *space, spectra, spool, engine, console, clock, kept};

  Settings settings = given.settings;
  if (learns) {
    spectra.take();
    settings = learn(settings, sampler.take(spectra.soundInputs()), *space, run);
    spectra.calibrateWith(settings.calibrations);
  }
  const Discovery found = discover(settings, *space, run);

  const bool is_as_given = !settings.discovers && (!run.learned || run.learned->changes.empty());
  const SearchMethod method = is_as_given ? given : SearchMethod(found.settings);
  const std::unique_ptr<Analysis> analysis = job.crosslinks
                                                 ? analyseLinks(run, method, *job.crosslinks)
                                                 : analysePeptides(run, method, found.shifts);
  analysis->search();
  analysis->estimateErrorRates();
  if (!spectra.hasFailed()) {
    analysis->checkSettings();
    analysis->inferProteins();
    analysis->reduceDatabase();
  }
  analysis->write();
  spectra.rethrowFailure();
}

}  // namespace prefilter
