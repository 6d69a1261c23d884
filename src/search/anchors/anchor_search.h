// The first stage of wide searches. An index of all peptides would hold the same ions again for
// each peptide that has them. Anchors hold them once: see kernels/shared/anchor_rule.h. Only the
// peptides of a spectrum's best anchors are scored, so unlike a shortlist this may miss a hit.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/engine_table.h"
#include "search/anchors/anchor_engine.h"
#include "search/anchors/located_hits.h"
#include "search/anchors/stretch_locator.h"
#include "search/select/batch_too_large.h"
#include "search/stage_clock.h"

namespace prefilter {

/// Whether the tolerance is narrow enough for them.
bool resolvesAnchors(const FragmentOptions& fragment);

/// Whether a search takes anchors. Only its settings and the count of its peptides decide.
bool takesAnchors(const Settings& settings, std::uint64_t occurrences);

/// How many anchors a spectrum keeps. The part of a large database stays the same, so that copies
/// of a protein do not crowd out the others.
std::size_t anchorsToKeep(const SearchSpace& space);

class AnchorSearch {
 public:
  /// The memory that it may take. With too little on the GPU, the host does the work.
  struct Room {
    std::uint64_t host_bytes = 0;
    std::uint64_t gpu_bytes = 0;
  };

  AnchorSearch(const SearchSpace& space, const SearchMethod& method, const EngineSettings& engine,
               Room room, std::size_t anchors, StageClock& clock);

  [[nodiscard]] bool isOnGpu() const { return room_.gpu_bytes > 0; }

  /// Makes now what need not wait for the spectra.
  void prepare();

  /// Each spectrum's hits, to the settings' depth, with all their positions. Among equal scores,
  /// the lower fingerprintOf() comes first.
  Candidates search(std::span<const PreparedSpectrum> spectra, const ReportProgress& report,
                    Oversize oversize = Oversize::kTaken);

 private:
  /// Of one search: the copies of its hits, and how often a spectrum has been through a locator.
  struct Tally {
    Oversize oversize;
    std::atomic<std::uint64_t> copies = 0;
    std::atomic<std::size_t> visits = 0;
  };

  [[nodiscard]] RowRule ruleFor(Activation activation) const;
  /// Keeps one at a time. Only labile modifications make the ion types need different ones.
  AnchorEngine& engineFor(const RowRule& rule);
  const StretchLocator& locatorFrom(Position begin);
  void locate(std::size_t count, const std::function<LocatedHits&(std::size_t)>& hits_of,
              Tally& tally);

  const SearchSpace& space_;
  const SearchMethod& method_;
  EngineSettings engine_settings_;
  Room room_;
  std::size_t anchors_;
  StageClock& clock_;
  std::unique_ptr<AnchorMatrix> matrix_;
  std::unique_ptr<AnchorEngine> engine_;
  /// For so many positions from `located_` on: all, if they fit the memory.
  std::size_t positions_per_locator_;
  std::uint64_t most_copies_;
  Position located_ = 0;
  std::optional<StretchLocator> locator_;
};

}  // namespace prefilter
