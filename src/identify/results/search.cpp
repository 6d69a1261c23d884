#include "identify/results/search.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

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
  // An open search finds one shift on a peptide, so a label hides all others until it is declared:
  // first that on a terminus, then the same on a side chain.
  constexpr int kRoundsOfLabels = 2;
  Summary seen = explore();
  for (int round = 0; round < kRoundsOfLabels; ++round) {
    std::vector<FrequentShift> labels = labelsAmong(seen.shifts, discovered_);
    if (labels.empty() && round == 0) labels = labelsBehindLysine(seen.signs.lysine_label);
    if (labels.empty()) break;
    adopt(std::move(labels));
    seen = explore();
  }
  adopt(std::move(seen.shifts));
  std::ranges::stable_sort(discovered_, std::greater{}, &FrequentShift::spectra);
}

Summary Search::explore() {
  const SearchMethod method(discoverySettings(method_.settings, space_->chemistry));
  const std::unique_ptr<SpectrumSource> spectra = inputs_.open_spectra(method);
  Summarizer summarizer(*space_, method, {.catalogue = catalogue_});
  // The search itself meets a corrupt file again, after it has finished those before it.
  UntilCorrupt sound(*spectra);
  Run(method, sound, console_, clock_).identify(*space_, summarizer, [](const Results&) {});
  Summary summary = summarizer.finish();
  summary.first_hits = {};
  return summary;
}

// Where every peptide ends in a labelled lysine, as after Lys-C, none has only one shift.
std::vector<FrequentShift> Search::labelsBehindLysine(std::string_view title) {
  const auto isOnLysine = [](const Modification& one) {
    return one.site == Modification::Site::kResidue && one.residue == 'K';
  };
  const auto label = std::ranges::find_if(
      catalogue_, [&](const Modification& one) { return one.title == title && isOnLysine(one); });
  std::vector<Modification>& declared = space_->chemistry.modifications;
  if (label == catalogue_.end() || std::ranges::any_of(declared, [&](const Modification& one) {
        return isOnLysine(one) && (one.fixed || !one.channels.empty() || one.name == label->name);
      })) {
    return {};
  }
  declared.emplace_back(*label).fixed = true;
  const Alphabet before =
      std::exchange(space_->alphabet, Alphabet(space_->chemistry, [](const std::string&) {}));
  const Summary seen = explore();
  declared.pop_back();
  space_->alphabet = before;
  return labelsAmong(seen.shifts, {});
}

void Search::adopt(std::vector<FrequentShift> shifts) {
  addModifications(shifts, method_.settings, *space_);
  std::ranges::move(shifts, std::back_inserter(discovered_));
}

void Search::run(const Extras& extras, const Run::Write& write) {
  Summarizer::Extras gathered{.discovered = discovered_, .reducer = extras.reducer};
  if (method_.settings.precursor.allowsShifts() && !method_.settings.discovers) {
    catalogue_ = inputs_.load_catalogue();
    gathered.catalogue = catalogue_;
  }
  summarizer_ = std::make_unique<Summarizer>(*space_, method_, gathered);
  run_->identify(*space_, *summarizer_, write);
}

Summary Search::finish() { return summarizer_->finish(); }

}  // namespace prefilter
