#include "io/job.h"

#include <optional>
#include <utility>

#include "identify/run.h"
#include "io/chemistry_loader.h"
#include "io/fasta_reader.h"
#include "io/file_warnings.h"
#include "io/outputs.h"
#include "io/spectrum_files.h"

namespace prefilter {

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
  Settings settings = job.settings;
  if (!job.listsHits()) settings.max_total_hits = 0;
  const SearchMethod method(std::move(settings));

  SpectrumFiles spectra(job.spectra_paths, method);
  Run run(method, spectra, console, clock);
  const SearchSpace space = clock.time(Stage::kDatabase, [&] {
    return loadSearchSpace(job.database_path, method, console.warner());
  });

  Outputs outputs(job, method, space, console.warner());
  FileWarnings warnings(job, console.warner());
  Summarizer summarizer(space, method,
                        {.findings = !job.report_path.empty(), .reducer = outputs.reducer()});
  run.identify(space, summarizer, [&](const Results& results) {
    warnings.add(results);
    outputs.add(results);
  });

  const std::optional<Reduction> reduction =
      clock.time(Stage::kWriting, [&] { return outputs.commit(); });
  const Summary summary = summarizer.summary();
  LabelledTexts lines = summaryLines(summary, reduction);
  const LabelledSeconds seconds = secondsSoFar(clock);
  if (summary.findings) outputs.writeReport(*summary.findings, lines, seconds);
  lines.emplace_back("Seconds", secondsLine(seconds));
  return lines;
}

}  // namespace prefilter
