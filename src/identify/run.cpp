#include "identify/run.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/text.h"
#include "identify/rank/rescoring.h"
#include "identify/select/selector.h"

namespace prefilter {
namespace {

// While the peptides stay in memory, short batches let reading, searching and writing overlap.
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
  Batch batch = readAhead(limit, first_batch_.get()).get();

  // While one batch is searched and ranked, the next is read and the last is written.
  Progress progress(console_);
  std::future<void> writing;
  for (double done = 0; !batch.parts.empty();) {
    std::future<Batch> next_batch = readAhead(limit);
    Candidates candidates =
        selector.select(batch.spectra, batch.fraction_read - done, [&](double fraction) {
          progress.setFractionDone(std::lerp(done, batch.fraction_read, fraction));
        });
    done = batch.fraction_read;
    rankAndWrite(std::move(batch), std::move(candidates), space, summarizer, write, writing);
    batch = next_batch.get();
  }
  if (writing.valid()) writing.get();
  progress.finish();
  summarizer.addSelection(selector.report());
}

/// The last part is still being written when it returns.
void Run::rankAndWrite(Batch batch, Candidates candidates, const SearchSpace& space,
                       Summarizer& summarizer, const Write& write, std::future<void>& writing) {
  const auto spectra = std::make_shared<std::vector<PreparedSpectrum>>(std::move(batch.spectra));
  clock_.time(Stage::kRanking, [&] {
    if (method_.settings.score.isCalibrated()) rescore(*spectra, candidates, space, method_);
    summarizer.addCandidates(candidates);
  });
  const std::size_t most_spectra =
      std::max<std::size_t>(1, method_.threads() * kMatchesPerThread / method_.settings.top_hits);
  std::size_t first = 0;
  for (const FilePart& part : cutToSize(batch.parts, most_spectra)) {
    Results results{part, spectra_ranked_, std::span(*spectra).subspan(first, part.size)};
    clock_.time(Stage::kRanking, [&] {
      results.matches =
          describeMatches(results.spectra, std::span(candidates.lists).subspan(first, part.size),
                          *candidates.peptides, space, method_);
      summarizer.addResults(results);
    });
    first += part.size;
    spectra_ranked_ += part.size;

    if (writing.valid()) writing.get();
    // The results point into the spectra and the peptides, so the task keeps those alive.
    writing = alongside([this, &write, results = std::move(results),
                         owners = std::pair(spectra, candidates.peptides)] {
      clock_.time(Stage::kWriting, [&] { write(results); });
    });
    // Work that is only deferred would be lost if the next file is bad.
    if (method_.threads() == 1) writing.get();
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
