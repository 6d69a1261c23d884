// The select stage: from spectra to their best candidates among all peptides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/engine_table.h"
#include "search/method.h"
#include "search/select/batch_too_large.h"
#include "search/select/candidates.h"
#include "search/select/partition_builder.h"
#include "search/select/partition_planner.h"
#include "search/select/peptide_index.h"
#include "search/select/precursor_coverage.h"
#include "search/select/shortlist.h"
#include "search/stage_clock.h"

namespace prefilter {

class AnchorSearch;

/// What was searched, and with what.
struct SelectionReport {
  /// The distinct peptides of each partition, once, and the hits of each shortlist.
  std::uint64_t peptides = 0;
  /// None if the ion types differ by spectrum.
  std::optional<std::uint64_t> fragment_ions;
  /// The occurrences that were in no partition or shortlist that was built.
  std::uint64_t peptides_not_built = 0;
  bool shortlisted = false;
  bool anchored = false;
  DigestionLosses losses;
  EngineChoice engine;
};

/// Searches all peptides, one partition in memory at a time. If they fit in one partition, that is
/// kept; otherwise each batch builds the partitions that its precursors cover, or a shortlist if
/// that is less work. A wide search takes anchors instead.
class Selector {
 public:
  /// Counts the peptides, on the GPU if the engine can search them there. Throws InvalidOption if
  /// the budget is too small. It leaves `spare_gpu_bytes` to its caller if the GPU has plenty.
  Selector(const SearchSpace& space, const SearchMethod& method, ChosenEngine engine,
           StageClock& clock, std::uint64_t spare_gpu_bytes = 0);
  ~Selector();

  /// Runs `work`, and if the CPU has to take over, plans for that and runs it again.
  template <typename Work>
  auto withFallback(Work work) {
    return engine_.withFallback(work, [this] { plan(); });
  }

  /// Indexes a small search space now, so that this need not wait for the spectra.
  void buildIfSmall();

  /// `fraction_of_run` is about how many of all the run's spectra these are. Throws
  /// BatchTooLarge if `oversize` asks for that.
  Candidates select(std::span<const PreparedSpectrum> spectra, double fraction_of_run,
                    const ReportProgress& report, Oversize oversize = Oversize::kTaken);

  /// Of all peptides in the proteins.
  [[nodiscard]] std::uint64_t occurrences() const { return occurrences_; }
  [[nodiscard]] const ChosenEngine& engine() const { return engine_; }
  [[nodiscard]] bool sparesGpuMemory() const { return spares_gpu_memory_; }
  [[nodiscard]] const PartitionPlanner& planner() const { return *planner_; }
  /// For all peptides, whether or not a precursor allows them.
  [[nodiscard]] std::size_t plannedPartitions() const { return whole_plan_.size(); }
  /// Whether each batch costs a walk through many peptides, so that batches should be long.
  [[nodiscard]] bool walksForEachBatch() const;
  /// Whether select() has nothing more to build, and mostly waits for the GPU.
  [[nodiscard]] bool keepsIndexOnGpu() const;
  [[nodiscard]] bool hasAnchors() const { return anchors_ != nullptr; }
  [[nodiscard]] SelectionReport report() const;

  /// The index of all peptides, for a search space that is one partition.
  PeptideIndex& wholeIndex() { return load(whole_plan_.front()); }

 private:
  /// Drops what an earlier plan has built.
  void plan();
  [[nodiscard]] SearcherOptions searcherOptions(std::uint64_t gpu_bytes) const;
  /// Builds the partition, unless it is the only one and is there already.
  PeptideIndex& load(Partition partition);
  void countAsBuilt(Partition partition, const PeptideStore& peptides);
  void countAsBuilt(const Candidates& best);

  [[nodiscard]] bool mayShortlist() const;
  /// Nothing, unless a shortlist is asked for or is the quicker way, and fits the memory.
  std::optional<Candidates> searchShortlist(std::span<const PreparedSpectrum> spectra,
                                            const BatchWork& work, const ReportProgress& report);
  Candidates searchPartitions(std::span<const PreparedSpectrum> spectra,
                              const PrecursorCoverage& coverage, const ReportProgress& report);

  const SearchSpace& space_;
  const SearchMethod& method_;
  StageClock& clock_;
  ChosenEngine engine_;
  PartitionBuilder builder_{space_, method_, engine_};
  std::uint64_t spare_gpu_bytes_;
  bool spares_gpu_memory_ = false;
  std::uint64_t occurrences_ = 0;
  std::unique_ptr<PartitionPlanner> planner_;
  std::vector<Partition> whole_plan_;
  std::optional<PeptideIndex> loaded_;
  std::unique_ptr<AnchorSearch> anchors_;

  std::vector<bool> was_bucket_built_ = std::vector<bool>(kBuckets);
  Extent built_;
  bool has_shortlisted_ = false;
  bool has_too_many_repeats_ = false;
};

}  // namespace prefilter
