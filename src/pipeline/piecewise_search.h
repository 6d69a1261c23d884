#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "candidates/census.h"
#include "memory/host_budget.h"
#include "memory/piece_planner.h"
#include "pipeline/best_hits.h"
#include "pipeline/built_candidates.h"
#include "pipeline/loaded_piece.h"
#include "pipeline/reach.h"
#include "pipeline/stage_clock.h"

namespace prefilter {

/// Searches all peptides, one piece in memory at a time. If they fit in one piece, that is kept;
/// otherwise each search builds the pieces that its precursors reach, or a shortlist if that is
/// less work. Under the engine "auto", a GPU that fails gives way to the CPU, with pieces planned
/// anew.
class PiecewiseSearch {
 public:
  /// Is told, from any thread, the share of the work that is done.
  using Report = std::function<void(double)>;

  /// Digests while the engine starts. Throws InvalidOption if the budget is too small.
  PiecewiseSearch(const SearchSpace& space, const SearchOptions& options, const HostBudget& budget,
                  std::future<EngineChoice> engine, StageClock& clock);

  /// Builds a small search space, so that this need not wait for the spectra.
  void prepare();

  /// `share_of_run` is about how many of all the run's spectra these are.
  BestHits search(std::span<const Spectrum* const> spectra, double share_of_run,
                  const Report& report);

  [[nodiscard]] const Census& census() const { return census_; }
  /// For all peptides, within reach or not.
  [[nodiscard]] std::size_t plannedPieces() const { return whole_plan_.size(); }
  [[nodiscard]] const BuiltCandidates& built() const { return built_; }
  [[nodiscard]] const EngineChoice& engine() const { return engine_; }

 private:
  /// Runs `work`, and if the GPU fails and may be given up, runs it again on the CPU.
  void withFallback(const std::function<void()>& work);
  void plan();
  [[nodiscard]] bool prefersShortlist(double share_of_run, const Reach& reach) const;
  /// Nothing, if the shortlist does not fit the memory.
  std::optional<BestHits> searchShortlist(std::span<const Spectrum* const> spectra,
                                          const Report& report);
  BestHits searchPieces(std::span<const Spectrum* const> spectra, const Reach& reach,
                        const Report& report);
  /// Builds the piece, unless it is the only one and is there already.
  LoadedPiece& load(Piece piece);
  FormList list(Piece piece);

  const SearchSpace& space_;
  /// With the engine that is in use, never "auto".
  SearchOptions options_;
  const HostBudget& budget_;
  StageClock& clock_;
  Census census_;
  /// All forms, if they were listed while the engine started.
  std::optional<FormList> listed_;
  EngineChoice engine_;
  bool may_fall_back_ = false;
  std::unique_ptr<PiecePlanner> planner_;
  std::vector<Piece> whole_plan_;
  std::optional<LoadedPiece> loaded_;
  BuiltCandidates built_;
};

}  // namespace prefilter
