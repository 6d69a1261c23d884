#include "search/pass.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <ranges>
#include <utility>

#include "base/background_work.h"
#include "base/text.h"
#include "search/chimeric/rounds.h"
#include "search/score/rescoring.h"

namespace prefilter {
namespace {

constexpr std::size_t kMostSpectraPerShortBatch = 16'384;
constexpr std::size_t kMostHitsPerShortBatch = 4'000'000;
// A match takes far more memory than a hit, so a batch is taken a part at a time.
constexpr std::size_t kMatchesPerThread = 16'384;
// Fewer are not worth the GPU memory that would be allocated for them.
constexpr std::size_t kLeastSpectraToRescoreOnGpu = 128;

struct SelectedBatch {
  Batch batch;
  Candidates candidates{};
};

void takeInParts(SelectedBatch selected, std::size_t most_spectra, const Pass::Take& take) {
  Candidates& candidates = selected.candidates;
  std::size_t first = 0;
  const auto takeNext = [&](const FilePart& part) {
    take({part, std::span(selected.batch.spectra).subspan(first, part.size),
          std::span(candidates.lists).subspan(first, part.size), *candidates.peptides,
          candidates.are_rescored});
    first += part.size;
  };
  for (FilePart rest : selected.batch.parts) {
    for (; rest.size > most_spectra; rest.size -= most_spectra) {
      takeNext({.file = rest.file, .size = most_spectra});
    }
    takeNext(rest);
  }
}

}  // namespace

BatchLimit shortBatchOf(const SearchMethod& method) {
  BatchLimit limit = method.budget.largestBatch();
  limit.spectra = std::min(
      {limit.spectra, kMostSpectraPerShortBatch, kMostHitsPerShortBatch / method.settings.depth()});
  return limit;
}

Pass::Pass(const SearchSpace& space, SearchMethod method, ChosenEngine engine, Purpose purpose,
           Console& console, StageClock& clock, std::uint64_t gpu_bytes_of_pairing)
    : space_(space),
      method_(std::move(method)),
      purpose_(purpose),
      clock_(clock),
      selector_(space, method_, std::move(engine), clock,
                purpose == Purpose::kRanking && method_.settings.score.isCalibrated()
                    ? BatchRescorer::gpuBytes(method_)
                    : gpu_bytes_of_pairing) {
  const std::uint64_t peptides = selector_.occurrences();
  const std::size_t partitions = selector_.plannedPartitions();
  console.note(concat("Plan:     up to ", peptides, " peptides in ", partitions,
                      partitions == 1 ? " partition" : " partitions", ", within ",
                      method_.budget.bytes() / kMebibyte, " MiB, on ", method_.threads(),
                      method_.threads() == 1 ? " thread" : " threads"));
  if (const auto advised = selector_.planner().advisedMebibytes(); advised && partitions > 1) {
    console.warn(concat("so many partitions are slow; raise -memory:host_mb to ", *advised));
  }
  if (peptides == 0) {
    console.warn("the database yields no peptides; check -enzyme and the -peptide options");
  }
  selector_.buildIfSmall();
  if (std::optional<SearchMethod> other = method_.forIonTrap()) {
    // The GPU's memory is planned for one index.
    other->settings.searcher.engine = kCpuEngine;
    SilentConsole silent;
    of_ion_trap_ = std::make_unique<Pass>(space, *other, ChosenEngine(other->settings.searcher),
                                          purpose, silent, clock);
  }
}

void Pass::run(SpectrumStore& spectra, Console& console, const Take& take, Lists lists) {
  const BatchLimit limit =
      selector_.walksForEachBatch() ? method_.budget.largestBatch() : shortBatchOf(method_);
  spectra.prefetch(method_, limit);
  Progress progress(console);
  double done = 0;
  // The next is the last. There are several if a batch had to be cut.
  std::vector<Batch> waiting;
  const auto selectNext = [&] {
    if (waiting.empty()) {
      waiting.push_back(spectra.take());
      if (waiting.back().parts.empty()) return SelectedBatch{};
      spectra.prefetch(method_, limit);
    }
    Candidates found = searchLast(waiting, lists, done, progress);
    SelectedBatch next{std::move(waiting.back()), std::move(found)};
    waiting.pop_back();
    done = next.batch.fraction_read;
    return next;
  };
  // Pairing makes a few small matches of a spectrum's many hits.
  const std::size_t matches = purpose_ == Purpose::kPairing ? 1 : method_.settings.top_hits;
  const std::size_t spectra_per_part =
      std::max<std::size_t>(1, method_.threads() * kMatchesPerThread / matches);
  for (SelectedBatch selected = selectNext(); !selected.batch.parts.empty();) {
    const bool rescores = rescoresBesideSearch() && mayRescoreOnGpu(selected.candidates);
    // Now, since a search that falls back changes the engine.
    if (rescores) prepareGpuRescorer();
    // Any other search needs the cores itself.
    BackgroundWork<SelectedBatch> next(method_.threads() > 1 && selector_.keepsIndexOnGpu(),
                                       selectNext);
    try {
      if (rescores) rescoreOnGpu(selected.batch.spectra, selected.candidates);
    } catch (const EngineError&) {  // NOLINT(bugprone-empty-catch)
      // The host then rescores these, and the search answers for a GPU that has failed.
    }
    takeInParts(std::move(selected), spectra_per_part, take);
    selected = next.get();
  }
  progress.finish();
}

Candidates Pass::searchLast(std::vector<Batch>& batches, Lists lists, double done,
                            Progress& progress) {
  for (;;) {
    if (batches.back().spectra.size() > most_spectra_) {
      std::vector<Batch> pieces = cutBatch(std::move(batches.back()), most_spectra_, done);
      batches.pop_back();
      std::ranges::move(std::views::reverse(pieces), std::back_inserter(batches));
    }
    Batch& batch = batches.back();
    try {
      return search(batch, lists, batch.fraction_read - done, [&](double fraction) {
        progress.setFractionDone(std::lerp(done, batch.fraction_read, fraction));
      });
    } catch (const BatchTooLarge& refusal) {
      most_spectra_ = std::max<std::size_t>(
          1, std::min({refusal.fitting_spectra, batch.spectra.size() * 3 / 4, most_spectra_ - 1}));
    }
  }
}

Candidates Pass::search(Batch& batch, Lists lists, double fraction_of_run, ReportProgress report) {
  // Only until the first round has changed the batch. Later ones have fewer spectra.
  Oversize oversize = most_spectra_ > 1 ? Oversize::kRefused : Oversize::kTaken;
  const auto selectRound = [&](std::span<const PreparedSpectrum> spectra) {
    // Nobody knows how many rounds there will be, so the first stands for all.
    return select(spectra, fraction_of_run, std::exchange(report, [](double) {}),
                  std::exchange(oversize, Oversize::kTaken));
  };
  if (lists == Lists::kStated || !method_.settings.hasRounds()) {
    Candidates found = selectRound(batch.spectra);
    if (!rescoresBesideSearch()) tryToRescoreOnGpu(batch.spectra, found);
    return found;
  }
  return searchInRounds(batch, space_, selector_.occurrences(), method_,
                        {selectRound, std::bind_front(&Pass::rescore, this)});
}

Candidates Pass::select(std::span<const PreparedSpectrum> spectra, double fraction_of_run,
                        const ReportProgress& report, Oversize oversize) {
  const auto isOfIonTrap = [&](const PreparedSpectrum& one) {
    return method_.settings.fragment.takesAsIonTrap(one);
  };
  if (!of_ion_trap_ || std::ranges::none_of(spectra, isOfIonTrap))
    return selector_.select(spectra, fraction_of_run, report, oversize);
  Candidates all{std::vector<HitList>(spectra.size())};
  all.are_rescored = method_.settings.score.isCalibrated();
  for (Pass* const pass : {this, of_ion_trap_.get()}) {
    const auto isOwn = [&](const PreparedSpectrum& one) {
      return isOfIonTrap(one) == (pass != this);
    };
    std::vector<PreparedSpectrum> own;
    std::ranges::copy_if(spectra, std::back_inserter(own), isOwn);
    if (own.empty()) continue;
    Candidates found = pass->selector_.select(
        own, fraction_of_run, pass == this ? ReportProgress([](double) {}) : report, oversize);
    if (all.are_rescored) pass->rescore(own, found);
    std::vector<HitList> lists(spectra.size());
    for (std::size_t i = 0, next = 0; i < lists.size(); ++i) {
      if (isOwn(spectra[i])) lists[i] = std::move(found.lists[next++]);
    }
    all.merge(lists, *found.peptides, method_.settings.depth(), method_.threads());
  }
  return all;
}

void Pass::rescore(std::span<const PreparedSpectrum> spectra, Candidates& candidates) {
  tryToRescoreOnGpu(spectra, candidates);
  if (candidates.are_rescored) return;
  clock_.time(Stage::kRanking, [&] { rescoreAll(spectra, candidates, space_, method_); });
}

bool Pass::mayRescoreOnGpu(const Candidates& candidates) const {
  return purpose_ == Purpose::kRanking && !candidates.are_rescored &&
         candidates.lists.size() >= kLeastSpectraToRescoreOnGpu && selector_.sparesGpuMemory();
}

bool Pass::rescoresBesideSearch() const {
  // Only anchors keep the GPU busier than the host. Beside ion traps, select() needs the rescorer.
  return selector_.hasAnchors() && selector_.keepsIndexOnGpu() && !of_ion_trap_;
}

void Pass::tryToRescoreOnGpu(std::span<const PreparedSpectrum> spectra, Candidates& candidates) {
  selector_.withFallback([&] {
    if (mayRescoreOnGpu(candidates)) rescoreOnGpu(spectra, candidates);
  });
}

void Pass::prepareGpuRescorer() {
  if (gpu_rescorer_) return;
  gpu_rescorer_ = std::make_unique<BatchRescorer>(
      space_, method_, [settings = selector_.engine().settings()](const MatchRule& rule) {
        return makeGpuTrialScorer(rule, settings);
      });
}

void Pass::rescoreOnGpu(std::span<const PreparedSpectrum> spectra, Candidates& candidates) {
  prepareGpuRescorer();
  candidates.lists = clock_.time(Stage::kRanking, [&] {
    return gpu_rescorer_->rescore(spectra, candidates.lists, *candidates.peptides);
  });
  candidates.are_rescored = true;
}

}  // namespace prefilter
