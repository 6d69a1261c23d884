// Whole runs, from spectra in memory to their matches.
#include <gtest/gtest.h>

#include <tuple>

#include "identify/run.h"
#include "library/small_search.h"
#include "support/silent_console.h"
#include "support/skip.h"

namespace prefilter::test {
namespace {

/// Hands out one file's spectra, at most `step` for each batch.
class SpectraInMemory final : public SpectrumSource {
 public:
  SpectraInMemory(const std::vector<Spectrum>& spectra, const SearchMethod& method,
                  std::size_t step)
      : rest_(spectra), method_(method), step_(step) {}

  void fill(Batch& batch, BatchLimit /*limit*/) override {
    if (rest_.empty() || !batch.parts.empty()) return;
    const std::span next = rest_.first(std::min(step_, rest_.size()));
    rest_ = rest_.subspan(next.size());
    auto [spectra, counts] = prepare({{next.begin(), next.end()}, {}}, method_);
    batch.parts.push_back({.is_last = rest_.empty(), .size = spectra.size(), .counts = counts});
    batch.spectra = std::move(spectra);
  }

 private:
  std::span<const Spectrum> rest_;
  const SearchMethod& method_;
  std::size_t step_;
};

struct Outcome {
  /// The spectrum's number, the residues and the score.
  std::vector<std::tuple<std::size_t, std::string, double>> matches;
  std::vector<std::string> first_residues;
  Summary summary;
};

class WholeRun : public testing::Test {
 protected:
  static Settings usualSettings() {
    Settings settings = plainSettings();
    settings.decoys.mode = DecoyMode::kGenerate;
    settings.precursor.mode = PrecursorMode::kOpen;
    settings.fragment.by_activation = true;
    return settings;
  }

  WholeRun() {
    std::mt19937 random(1);
    for (int i = 0; i < 60; ++i) {
      const std::size_t row = random() % search_.peptides.size();
      spectra_.push_back(search_.spectrumOf(row, static_cast<Activation>(i % 4), random));
      sources_.emplace_back(search_.describe(row).spelling.residues);
    }
  }

  [[nodiscard]] Outcome run(const Settings& settings, std::size_t step) const {
    const SearchMethod method(settings);
    SpectraInMemory source(spectra_, method, step);
    SilentConsole console;
    StageClock clock;
    Summarizer summarizer(search_.space, method, {});
    Outcome outcome;
    prefilter::Run(method, source, console, clock)
        .identify(search_.space, summarizer, [&](const Results& results) {
          for (std::size_t i = 0; i < results.matches.size(); ++i) {
            outcome.first_residues.emplace_back(results.matches[i].at(0).spelling.residues);
            for (const Match& match : results.matches[i]) {
              outcome.matches.emplace_back(results.first_number + i, match.spelling.residues,
                                           match.score);
            }
          }
        });
    outcome.summary = summarizer.finish();
    return outcome;
  }

  SmallSearch search_{randomProteins(100, 2), usualSettings()};
  std::vector<Spectrum> spectra_;
  std::vector<std::string> sources_;
};

TEST_F(WholeRun, PutsEachSpectrumsPeptideFirstAndCountsWhatItSkips) {
  spectra_.emplace_back();
  const Outcome outcome = run(usualSettings(), 100);
  EXPECT_EQ(outcome.first_residues, sources_);
  EXPECT_EQ(outcome.summary.spectra.searched, 60);
  EXPECT_EQ(outcome.summary.spectra.without_peaks, 1);
  EXPECT_EQ(outcome.summary.hits, outcome.matches.size());
  EXPECT_EQ(outcome.summary.first_hits.size(), 60);
}

TEST_F(WholeRun, GivesTheSameMatchesForAnyBatchesThreadsAndShortlist) {
  Settings settings = usualSettings();
  // So deep that a batch is ranked in several parts.
  settings.top_hits = 1000;
  const Outcome whole = run(settings, 100);
  for (const unsigned threads : {1, 3}) {
    settings.searcher.threads = threads;
    settings.shortlist = threads == 1 ? ShortlistUse::kNever : ShortlistUse::kAlways;
    EXPECT_EQ(run(settings, 7).matches, whole.matches);
  }
}

TEST_F(WholeRun, GivesTheSameMatchesAndErrorsWhileTheGpuSearchesAhead) {
  if (!requireEngine(kGpuEngine)) return;
  Settings settings = usualSettings();
  settings.searcher.threads = 3;
  settings.searcher.engine = kCpuEngine;
  const Outcome on_cpu = run(settings, 100);
  settings.searcher.engine = kGpuEngine;
  EXPECT_EQ(run(settings, 7).matches, on_cpu.matches);
  settings.max_total_hits = 100;
  EXPECT_THROW(static_cast<void>(run(settings, 7)), InvalidOption);
}

TEST_F(WholeRun, StopsAtTheLimitOfHits) {
  Settings settings = usualSettings();
  settings.max_total_hits = 100;
  EXPECT_THROW(static_cast<void>(run(settings, 7)), InvalidOption);
}

TEST_F(WholeRun, KeepsTheIndexesOfActivationsThatAlternate) {
  const SearchMethod method(usualSettings());
  StageClock clock;
  Selector selector(search_.space, method,
                    std::async([&] { return ChosenEngine(method.settings.searcher); }), clock);
  const PreparedList prepared = prepare({spectra_, {}}, method);
  selector.select(prepared.spectra, 0.5, [](double) {});
  const double after_first_batch = clock.seconds(Stage::kIndex);
  selector.select(prepared.spectra, 0.5, [](double) {});
  // Exactly equal, since the stage was not entered again.
  EXPECT_EQ(clock.seconds(Stage::kIndex), after_first_batch);
}

}  // namespace
}  // namespace prefilter::test
