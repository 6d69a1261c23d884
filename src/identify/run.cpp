#include "identify/run.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/background_work.h"
#include "base/text.h"
#include "identify/select/selector.h"

namespace prefilter {
namespace {

// While the peptides stay in memory, short batches let reading, searching and ranking overlap.
constexpr std::size_t kMostSpectraPerShortBatch = 16'384;
constexpr std::size_t kMostHitsPerShortBatch = 4'000'000;
// A match takes far more memory than a hit, so a batch is ranked and written a part at a time.
constexpr std::size_t kMatchesPerThread = 16'384;

std::vector<FilePart> cutToSize(std::span<const FilePart> parts, std::size_t most_spectra) {
  std::vector<FilePart> cut;
  for (FilePart rest : parts) {
    for (; rest.size > most_spectra; rest.size -= most_spectra) {
      cut.push_back({.file = rest.file,
                     .is_first = std::exchange(rest.is_first, false),
                     .size = most_spectra});
    }
    cut.push_back(rest);
  }
  return cut;
}

}  // namespace

Run::Run(const SearchMethod& method, SpectrumSource& source, Console& console, StageClock& clock)
    : method_(method),
      source_(source),
      console_(console),
      clock_(clock),
      engine_(alongside([this] {
        return clock_.time(Stage::kEngineStart,
                           [this] { return ChosenEngine(method_.settings.searcher); });
      })),
      first_batch_(readAhead(shortBatch())) {}

Run::Run(const SearchMethod& method, SpectrumSource& source, Console& console, StageClock& clock,
         Selector& selector)
    : method_(method),
      source_(source),
      console_(console),
      clock_(clock),
      kept_selector_(&selector),
      first_batch_(readAhead(shortBatch())) {}

void Run::identify(const SearchSpace& space, Summarizer& summarizer, const Write& write) {
  std::optional<Selector> own;
  if (kept_selector_ == nullptr)
    announcePlan(own.emplace(space, method_, std::move(engine_), clock_));
  Selector& selector = own ? *own : *kept_selector_;
  selector.buildIfSmall();

  // Partitions are built again for each batch, so then batches are as long as memory allows.
  const BatchLimit limit =
      selector.plannedPartitions() > 1 ? method_.budget.largestBatch() : shortBatch();
  std::future<Batch> reading = readAhead(limit, first_batch_.get());
  Progress progress(console_);
  double done = 0;
  const auto selectNext = [&] {
    SelectedBatch next{reading.get()};
    if (next.batch.parts.empty()) return next;
    reading = readAhead(limit);
    const double begin = std::exchange(done, next.batch.fraction_read);
    next.candidates = selector.select(next.batch.spectra, done - begin, [&](double fraction) {
      progress.setFractionDone(std::lerp(begin, done, fraction));
    });
    selector.rescoreOnGpu(next);
    return next;
  };
  for (SelectedBatch selected = selectNext(); !selected.batch.parts.empty();) {
    // Any other search needs the cores itself.
    const bool overlaps = method_.threads() > 1 && selector.keepsIndexOnGpu();
    BackgroundWork<SelectedBatch> next(overlaps, selectNext);
    rankAndWrite(std::move(selected), space, summarizer, write);
    selected = next.get();
  }
  progress.finish();
  summarizer.addSelection(selector.report());
}

void Run::rankAndWrite(SelectedBatch selected, const SearchSpace& space, Summarizer& summarizer,
                       const Write& write) {
  const PeptideTable& peptides = *selected.candidates.peptides;
  const std::size_t most_spectra =
      std::max<std::size_t>(1, method_.threads() * kMatchesPerThread / method_.settings.top_hits);
  std::size_t first = 0;
  for (const FilePart& part : cutToSize(selected.batch.parts, most_spectra)) {
    Results results{part, spectra_ranked_,
                    std::span(selected.batch.spectra).subspan(first, part.size)};
    const std::span lists = std::span(selected.candidates.lists).subspan(first, part.size);
    clock_.time(Stage::kRanking, [&] {
      results.matches = rankCandidates(results.spectra, lists, selected.candidates.are_rescored,
                                       peptides, space, method_);
      summarizer.addCandidates(lists, peptides, results.matches);
      summarizer.addResults(results);
    });
    clock_.time(Stage::kWriting, [&] { write(results); });
    first += part.size;
    spectra_ranked_ += part.size;
  }
}

BatchLimit Run::shortBatch() const {
  BatchLimit limit = method_.budget.largestBatch();
  limit.spectra = std::min({limit.spectra, kMostSpectraPerShortBatch,
                            kMostHitsPerShortBatch / method_.settings.depth()});
  return limit;
}

std::future<Batch> Run::readAhead(BatchLimit limit, Batch batch) {
  return alongside([this, limit, batch = std::move(batch)]() mutable {
    clock_.time(Stage::kReading, [&] { source_.fill(batch, limit); });
    return std::move(batch);
  });
}

void Run::announcePlan(const Selector& selector) {
  const std::uint64_t peptides = selector.occurrences();
  const std::size_t partitions = selector.plannedPartitions();
  console_.note(concat("Plan:     up to ", peptides, " peptides in ", partitions,
                       partitions == 1 ? " partition" : " partitions", ", within ",
                       method_.budget.bytes() / kMebibyte, " MiB, on ", method_.threads(),
                       method_.threads() == 1 ? " thread" : " threads"));
  if (const auto advised = selector.planner().advisedMebibytes()) {
    console_.warn(concat("so many partitions are slow; raise -memory:host_mb to ", *advised));
  }
  if (peptides == 0) {
    console_.warn("the database yields no peptides; check -enzyme and the -peptide options");
  }
}

}  // namespace prefilter
