#include "pipeline/pipeline.h"

#include "base/text.h"
#include "learn/discovery.h"
#include "pipeline/link_analysis.h"
#include "pipeline/peptide_analysis.h"

namespace prefilter {
namespace {

SearchMethod firstPassOf(const Job& job, const SearchMethod& given) {
  if (job.crosslinks) return SearchMethod(firstStageSettings(given, *job.crosslinks));
  return given.settings.discovers ? SearchMethod(discoverySettings(given.settings, {})) : given;
}

SpectrumStore::Keeps keptForLaterPasses(const Settings& first, const Settings& last) {
  using enum SpectrumStore::Keeps;
  if (!last.discovers) return kNothing;
  return preparesAlike(first, last) ? kPrepared : kAsRead;
}

Learned learn(const Settings& given, SearchSpace& space, Run& run) {
  if (!given.discovers) return {given};
  const std::vector<Modification> names = namesForShifts(run.front_end.catalogue);
  Learned learned = discover(given, space, names, [&](const Settings& settings) {
    return explore(run, SearchMethod(settings), names);
  });
  const Settings& used = learned.settings;
  run.console.note(concat("Found:    ", learned.shifts.size(), " frequent shifts; searching with ",
                          declaringOptions(used.chemistry, used.modification_limits)));
  return learned;
}

}  // namespace

void runPipeline(const Job& job, const FrontEnd& front_end, Console& console, StageClock& clock) {
  // Read and prepare. The engine starts and the first spectra come while the proteins are loaded.
  const Pass* const kept = front_end.kept_pass;
  const SearchMethod given = kept != nullptr ? kept->method() : SearchMethod(job.searchSettings());
  const SearchMethod first_pass = firstPassOf(job, given);
  EngineStart engine(given, /*is_needed=*/kept == nullptr, clock);
  Spool spool(job.scratchPath(), given.budget.spoolBytes());
  SpectrumStore spectra(job.spectra_paths.size(), front_end.open_spectra, clock,
                        keptForLaterPasses(first_pass.settings, given.settings), &spool);
  spectra.prefetch(first_pass, shortBatchOf(first_pass));
  const auto space = clock.time(Stage::kDatabase, [&] { return front_end.load_space(given); });
  Run run{job, front_end, *space, spectra, spool, engine, console, clock};

  const Learned learned = learn(given.settings, *space, run);

  const SearchMethod method = given.settings.discovers ? SearchMethod(learned.settings) : given;
  const std::unique_ptr<Analysis> analysis = job.crosslinks
                                                 ? analyseLinks(run, method, *job.crosslinks)
                                                 : analysePeptides(run, method, learned.shifts);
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
