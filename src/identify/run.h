// From spectra to results: read -> prepare -> select -> rank -> summarise -> write.
#pragma once

#include <functional>
#include <future>
#include <type_traits>
#include <utility>

#include "engine/engine_table.h"
#include "identify/batch.h"
#include "identify/console.h"
#include "identify/method.h"
#include "identify/rank/matches.h"
#include "identify/stage_clock.h"
#include "identify/summary.h"

namespace prefilter {

class Selector;
struct SelectedBatch;

/// One search of all spectra of a source.
class Run {
 public:
  /// Takes the results in the order of the spectra.
  using Write = std::function<void(const Results&)>;

  /// Starts the engine and begins to read, so that the caller can load the proteins meanwhile.
  Run(const SearchMethod& method, SpectrumSource& source, Console& console, StageClock& clock);

  /// For a caller that keeps one index for many runs. `selector` must be of the same space and
  /// method.
  Run(const SearchMethod& method, SpectrumSource& source, Console& console, StageClock& clock,
      Selector& selector);

  /// To be called once. Throws InvalidOption if a limit is too low, EngineError, and whatever the
  /// source and `write` throw.
  void identify(const SearchSpace& space, Summarizer& summarizer, const Write& write);

 private:
  /// Starts work on a thread of its own. With one thread allowed, it runs when it is awaited.
  template <typename Work>
  [[nodiscard]] std::future<std::invoke_result_t<Work>> alongside(Work work) const {
    return std::async(method_.threads() > 1 ? std::launch::async : std::launch::deferred,
                      std::move(work));
  }

  [[nodiscard]] BatchLimit shortBatch() const;
  std::future<Batch> readAhead(BatchLimit limit, Batch batch = {});
  void announcePlan(const Selector& selector);
  void rankAndWrite(SelectedBatch selected, const SearchSpace& space, Summarizer& summarizer,
                    const Write& write);

  const SearchMethod& method_;
  SpectrumSource& source_;
  Console& console_;
  StageClock& clock_;
  Selector* kept_selector_ = nullptr;
  std::future<ChosenEngine> engine_;
  std::future<Batch> first_batch_;
  std::size_t spectra_ranked_ = 0;
};

}  // namespace prefilter
