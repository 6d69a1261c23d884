#include "crosslinks/search.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <future>
#include <utility>

#include "base/arithmetic.h"
#include "base/background_work.h"
#include "base/parallel.h"
#include "crosslinks/link_error_rates.h"
#include "crosslinks/link_findings.h"
#include "crosslinks/pairing.h"
#include "identify/hit_limit.h"

namespace prefilter {
namespace {

// Short batches let the engine select for one while the host pairs the last.
constexpr std::size_t kSpectraPerShortBatch = 8192;
// What the engine's planner will ask for to count the peptides, so that one refusal names it all.
constexpr std::uint64_t kScratchBytesPerThread = 2 * kMebibyte;

/// A linked peptide is one with a large shift, so an open search with complements finds it.
Settings firstStageSettings(const SearchMethod& method, const CrosslinkOptions& options) {
  constexpr double kAnyPartnerDaltons = 1e6;
  // Room for isotope errors and the tolerance.
  constexpr double kMarginDaltons = 15;
  Settings settings = method.settings;
  settings.precursor.mode = PrecursorMode::kOpen;
  settings.precursor.open_min = std::min(0.0, options.linker.mass) - kMarginDaltons;
  settings.precursor.open_max = kAnyPartnerDaltons;
  settings.top_hits = options.first_peptides;
  settings.host_memory_bytes = method.budget.bytes();
  return settings;
}

class CrosslinkSearch {
 public:
  CrosslinkSearch(const SearchMethod& method, const CrosslinkOptions& options,
                  CrosslinkResults& results)
      : settings_(method.settings), options_(options), results_(results) {
    for (unsigned i = 0; i < method.threads(); ++i) {
      pairings_.push_back(std::make_unique<Pairing>(*results.peptides, method.settings, options));
    }
  }

  void pair(SelectedBatch selected) {
    std::vector<PreparedSpectrum>& spectra = selected.batch.spectra;
    std::vector<std::vector<LinkMatch>> matches(spectra.size());
    parallelFor(spectra.size(), static_cast<unsigned>(pairings_.size()),
                [&](std::size_t i, unsigned worker) {
                  std::vector<Peptide> first_peptides;
                  for (const Hit hit : selected.candidates.lists[i]) {
                    if (first_peptides.size() == options_.first_peptides) break;
                    first_peptides.push_back((*selected.candidates.peptides)[hit.row]);
                  }
                  matches[i] = pairings_[worker]->explain(spectra[i], first_peptides);
                });

    for (std::size_t i = 0; const FilePart& part : selected.batch.parts) {
      results_.counts.resize(part.file + 1);
      results_.counts.back() += part.counts;
      for (const std::size_t end = i + part.size; i < end; ++i) {
        if (matches[i].empty()) continue;
        noteIfBest(spectra[i], matches[i].front());
        results_.spectra.add(part.file, spectra[i], matches[i]);
        requireRoomForHits(results_.spectra.matchCount(), settings_);
      }
    }
  }

 private:
  void noteIfBest(const PreparedSpectrum& spectrum, const LinkMatch& match) {
    std::optional<AnnotatedPair>& best = results_.best_pair;
    if (!match.isCrossLink() || match.score <= (best ? best->match.score : 0) ||
        decoysIn(match, *results_.peptides) > 0) {
      return;
    }
    best = {results_.spectra.size(), spectrum, match, pairings_.front()->ionsOf(spectrum, match)};
  }

  const Settings& settings_;
  const CrosslinkOptions& options_;
  CrosslinkResults& results_;
  std::vector<std::unique_ptr<Pairing>> pairings_;
};

/// Adds the matches of all spectra to the results, and returns what their peaks say. The engine's
/// memory is free afterwards.
PeakSigns matchSpectra(SpectrumSource& source, const SearchMethod& method,
                       const SearchMethod& first_stage, const CrosslinkOptions& options,
                       std::future<ChosenEngine> engine, CrosslinkResults& results,
                       Console& console, StageClock& clock) {
  Selector selector(results.peptides->space(), first_stage, std::move(engine), clock);
  BatchLimit limit = first_stage.budget.largestBatch();
  // Partitions are built again for each batch, so then batches are as long as memory allows.
  if (selector.plannedPartitions() == 1)
    limit.spectra = std::min(limit.spectra, kSpectraPerShortBatch);

  Progress progress(console);
  double done = 0;
  const auto selectNext = [&] {
    SelectedBatch next;
    clock.time(Stage::kReading, [&] { source.fill(next.batch, limit); });
    if (next.batch.parts.empty()) return next;
    const double begin = std::exchange(done, next.batch.fraction_read);
    next.candidates = selector.select(next.batch.spectra, done - begin, [&](double fraction) {
      progress.setFractionDone(std::lerp(begin, done, fraction));
    });
    return next;
  };
  CrosslinkSearch search(method, options, results);
  PeakGauge gauge(method.threads());
  for (SelectedBatch selected = selectNext(); !selected.batch.parts.empty();) {
    BackgroundWork<SelectedBatch> next(method.threads() > 1, selectNext);
    clock.time(Stage::kRanking, [&] {
      gauge.add(selected.batch.spectra);
      search.pair(std::move(selected));
    });
    selected = next.get();
  }
  progress.finish();
  results.selection = selector.report();
  return gauge.signs();
}

}  // namespace

CrosslinkResults searchCrosslinks(SpectrumSource& source, const SearchSpace& space,
                                  const SearchMethod& method, const CrosslinkOptions& options,
                                  const std::string& scratch_path, Console& console,
                                  StageClock& clock) {
  // With one thread allowed, work runs when it is awaited.
  const std::launch launch = method.threads() > 1 ? std::launch::async : std::launch::deferred;
  std::future<ChosenEngine> engine = std::async(launch, [&] {
    return clock.time(Stage::kEngineStart, [&] { return ChosenEngine(method.settings.searcher); });
  });
  SearchMethod first_stage(firstStageSettings(method, options));
  HostBudget& budget = first_stage.budget;
  auto peptides = clock.time(Stage::kDigestion, [&] {
    return std::make_unique<const LinkablePeptides>(
        space, options, budget.withMorePerThread(kScratchBytesPerThread));
  });
  // The peptides stay in memory beside the engine's. They are charged to the budget, not taken off
  // it, so that a refusal names the user's figures.
  budget = budget.withMorePerThread(
      divideRoundingUp(peptides->bytes(), std::uint64_t{budget.threads()}));
  if (peptides->table().size() == 0) {
    console.warn("the database yields no peptides; check -enzyme and the -peptide options");
  }
  LinkStore store(scratch_path, *peptides, method.threads());
  CrosslinkResults results{std::move(peptides), std::move(store)};
  const PeakSigns signs = matchSpectra(source, method, first_stage, options, std::move(engine),
                                       results, console, clock);

  FirstLinks& firsts = results.spectra.firstLinks();
  LinkEvidence evidence{
      .firsts = firsts, .has_decoys = space.database.decoyCount() > 0, .signs = signs};
  if (evidence.has_decoys) estimateLinkErrorRates(firsts);
  for (const SpectrumCounts& counts : results.counts) evidence.spectra_searched += counts.searched;
  results.warnings = warningsAboutLinks(evidence, method.settings, space.chemistry, options.fdr);
  std::ranges::for_each(results.warnings, console.warner());
  return results;
}

}  // namespace prefilter
