#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "search/console.h"
#include "search/score/batch_rescorer.h"
#include "search/select/selector.h"
#include "search/spectrum_store.h"

namespace prefilter {

/// Consecutive spectra of one input, each with its candidates.
struct SelectedPart {
  FilePart part;
  std::span<const PreparedSpectrum> spectra;
  std::span<HitList> lists;
  const PeptideTable& peptides;
  /// Whether the lists have been through the second stage.
  bool are_rescored = false;
};

/// The one loop over the spectra: it selects their candidates, a batch at a time, while the next
/// batch is read and the last is taken. It keeps its index, and so can run again.
class Pass {
 public:
  /// Whether the candidates are for the second stage, which the GPU then runs if it can.
  enum class Purpose { kRanking, kPairing };
  /// Whether further peptides are sought too, where the settings have rounds.
  enum class Lists { kStated, kAll };
  using Take = std::function<void(const SelectedPart&)>;

  /// Plans the search, tells the console, and indexes a small space. Throws InvalidOption if a
  /// limit is too low, and EngineError.
  Pass(const SearchSpace& space, SearchMethod method, ChosenEngine engine, Purpose purpose,
       Console& console, StageClock& clock, std::uint64_t gpu_bytes_of_pairing = 0);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  [[nodiscard]] const SearchMethod& method() const { return method_; }
  [[nodiscard]] Selector& selector() { return selector_; }

  /// Calls `take` for all spectra, in their order. Also throws what `spectra` and `take` throw.
  void run(SpectrumStore& spectra, Console& console, const Take& take,
           Lists lists = Lists::kStated);

 private:
  /// Cuts the last batch first if it is too large. `done` is the fraction of the run before it.
  Candidates searchLast(std::vector<Batch>& batches, Lists lists, double done, Progress& progress);
  Candidates search(Batch& batch, Lists lists, double fraction_of_run, ReportProgress report);
  Candidates select(std::span<const PreparedSpectrum> spectra, double fraction_of_run,
                    const ReportProgress& report, Oversize oversize);
  void rescore(std::span<const PreparedSpectrum> spectra, Candidates& candidates);
  [[nodiscard]] bool mayRescoreOnGpu(const Candidates& candidates) const;
  /// Whether that overlaps the next batch's search, and so is left to run().
  [[nodiscard]] bool rescoresBesideSearch() const;
  /// If it may, and with the selector's fallback.
  void tryToRescoreOnGpu(std::span<const PreparedSpectrum> spectra, Candidates& candidates);
  void prepareGpuRescorer();
  void rescoreOnGpu(std::span<const PreparedSpectrum> spectra, Candidates& candidates);

  const SearchSpace& space_;
  SearchMethod method_;
  Purpose purpose_;
  StageClock& clock_;
  Selector selector_;
  /// Of a batch, as far as the hits have shown.
  std::size_t most_spectra_ = std::numeric_limits<std::size_t>::max();
  std::unique_ptr<BatchRescorer> gpu_rescorer_;
  /// For the spectra with a fragment tolerance of their own, since an index has only one.
  std::unique_ptr<Pass> of_ion_trap_;
};

/// While the peptides stay in memory, short batches let reading, searching and ranking overlap.
BatchLimit shortBatchOf(const SearchMethod& method);

}  // namespace prefilter
