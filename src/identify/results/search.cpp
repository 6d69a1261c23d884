#include "identify/results/search.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "identify/findings.h"
#include "identify/results/until_corrupt.h"

namespace prefilter {

Search::Search(Settings settings, SearchInputs inputs, Console& console, StageClock& clock)
    : method_(std::move(settings)), inputs_(std::move(inputs)), console_(console), clock_(clock) {
  // Without discovery, the engine starts and spectra are read while the proteins are loaded.
  if (!method_.settings.discovers) start();
  space_ = std::make_unique<SearchSpace>(
      clock.time(Stage::kDatabase, [&] { return inputs_.load_space(method_); }));
  if (!method_.settings.discovers) return;
  discover();
  start();
}

void Search::start() {
  spectra_ = inputs_.open_spectra(method_);
  run_ = std::make_unique<Run>(method_, *spectra_, console_, clock_);
}

void Search::discover() {
  catalogue_ = inputs_.load_catalogue();
  std::vector<FrequentShift> shifts = findShifts();
  // With the label on a last lysine too, no ion is unshifted. Once it is declared, half of them
  // are.
  std::ranges::copy_if(shifts, std::back_inserter(discovered_), isTerminalLabel);
  if (!discovered_.empty()) {
    addModifications(discovered_, method_.settings, *space_);
    shifts = findShifts();
  }
  addModifications(shifts, method_.settings, *space_);
  std::ranges::move(shifts, std::back_inserter(discovered_));
  std::ranges::stable_sort(discovered_, std::greater{}, &FrequentShift::spectra);
}

std::vector<FrequentShift> Search::findShifts() {
  const SearchMethod method(discoverySettings(method_.settings));
  const std::unique_ptr<SpectrumSource> spectra = inputs_.open_spectra(method);
  Summarizer summarizer(*space_, method, {.catalogue = catalogue_});
  // The search itself meets a corrupt file again, after it has finished those before it.
  UntilCorrupt sound(*spectra);
  Run(method, sound, console_, clock_).identify(*space_, summarizer, [](const Results&) {});
  return summarizer.finish().shifts;
}

void Search::run(const Extras& extras, const Run::Write& write) {
  Summarizer::Extras gathered{.reducer = extras.reducer};
  if (extras.shifts && !method_.settings.discovers) {
    catalogue_ = inputs_.load_catalogue();
    gathered.catalogue = catalogue_;
  }
  summarizer_ = std::make_unique<Summarizer>(*space_, method_, gathered);
  run_->identify(*space_, *summarizer_, write);
}

Summary Search::finish() {
  Summary summary = summarizer_->finish();
  if (method_.settings.discovers) summary.shifts = discovered_;
  warnOfReplacedModifications(
      summary.shifts, [&](const std::string& message) { summary.warnings.push_back(message); });
  return summary;
}

}  // namespace prefilter
