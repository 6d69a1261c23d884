#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/background_work.h"
#include "base/text.h"
#include "learn/file_warnings.h"
#include "learn/peak_signs.h"
#include "pipeline/pipeline.h"

namespace prefilter {

/// Opening a GPU takes a while, so it starts before any pass needs it.
class EngineStart {
 public:
  EngineStart(const SearchMethod& method, bool is_needed, StageClock& clock)
      : work_(is_needed && method.threads() > 1, [&] {
          return clock.time(Stage::kEngineStart,
                            [&] { return ChosenEngine(method.settings.searcher); });
        }) {}

  const ChosenEngine& get() { return engine_ ? *engine_ : engine_.emplace(work_.get()); }

 private:
  BackgroundWork<ChosenEngine> work_;
  std::optional<ChosenEngine> engine_;
};

/// What all stages of one call share.
struct Run {
  const Job& job;
  const FrontEnd& front_end;
  SearchSpace& space;
  SpectrumStore& spectra;
  Spool& spool;
  EngineStart& engine;
  Console& console;
  StageClock& clock;
  /// The front end's, unless what was learned needs another index.
  Pass* kept_pass = nullptr;
  std::optional<LearnedOptions> learned{};
};

/// The stages from the search on, which single peptides and pairs each take in their own way.
class Analysis {
 public:
  virtual ~Analysis() = default;

  /// Fills the table of matches, which the other stages read or change.
  virtual void search() = 0;
  virtual void estimateErrorRates() = 0;
  virtual void checkSettings() = 0;
  virtual void inferProteins() {}
  virtual void reduceDatabase() = 0;
  virtual void write() const = 0;

 protected:
  Analysis(Run& run, SearchMethod method) : run_(run), method_(std::move(method)) {
    summary_.learned = run.learned;
    if (run.job.fdr.filters() && !hasDecoys())
      throw InvalidOption("-report:fdr needs decoys; leave out -decoys:mode off");
  }

  /// Adds `match(part)` to `table` for every part of a pass, and sums them up.
  template <typename Table, typename MatchPart>
  void fill(Table& table, Pass& pass, Pass::Lists wanted, const Warn& warn, MatchPart match);

  void report(std::vector<std::string> warnings) {
    summary_.warnings = std::move(warnings);
    if (run_.learned)
      summary_.warnings.insert(summary_.warnings.begin(), run_.learned->advice.begin(),
                               run_.learned->advice.end());
    for (const std::string& warning : summary_.warnings) run_.console.warn(warning);
  }

  [[nodiscard]] bool hasDecoys() const { return run_.space.database.decoyCount() > 0; }
  [[nodiscard]] Finished finished() const {
    return {run_.job,
            method_.settings,
            run_.front_end.catalogue,
            run_.space,
            summary_,
            reducer_ ? &*reducer_ : nullptr,
            !run_.spectra.hasFailed()};
  }

  Run& run_;
  SearchMethod method_;
  Summary summary_;
  PeakSigns signs_;
  std::optional<DatabaseReducer> reducer_;
};

template <typename Table, typename MatchPart>
void Analysis::fill(Table& table, Pass& pass, Pass::Lists wanted, const Warn& warn,
                    MatchPart match) {
  PeakGauge gauge(method_.threads());
  const auto take = [&](const SelectedPart& selected) {
    auto lists = run_.clock.time(Stage::kRanking, [&] {
      gauge.add(selected.spectra);
      return match(selected);
    });
    for (const auto& matches : lists) summary_.hits += matches.size();
    if (const std::size_t most = method_.settings.max_total_hits;
        most > 0 && summary_.hits > most) {
      throw InvalidOption(concat("the outputs would hold more than the limit of ", most,
                                 " hits; lower -report:top_hits, or raise -report:max_total_hits"));
    }
    const FilePart& part = selected.part;
    run_.clock.time(Stage::kWriting, [&] { table.add(part, selected.spectra, std::move(lists)); });
    summary_.spectra += part.counts;
    if (!part.is_last) return;
    const Job& job = run_.job;
    const auto& input = table.inputs().back();
    checkSpectraFile(job.spectra_paths[part.file], input.counts, method_.settings.fragment, warn);
    if (!job.hit_paths.empty() && !job.fdr.filters())
      checkHitFile(job.hit_paths[part.file], input.matches, warn);
  };
  pass.run(run_.spectra, run_.console, take, wanted);
  table.dropUnfinished();
  summary_.spectra_with_hits = table.firstHits().size();
  summary_.selection = pass.selector().report();
  signs_ = gauge.signs();
}

}  // namespace prefilter
