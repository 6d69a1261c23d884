#include "search/select/selector.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/arithmetic.h"
#include "base/background_work.h"
#include "search/anchors/anchor_search.h"

namespace prefilter {
namespace {

// So few are indexed in a fraction of a second.
constexpr std::uint64_t kMostOccurrencesOfTinySpace = 1U << 20;
// So many are indexed in a few seconds, and are one partition on nearly any GPU.
constexpr std::uint64_t kMostOccurrencesOfSmallSpace = 1U << 25;
// The rest is for the peptides and their index.
constexpr double kSpareFractionOfGpu = 0.125;

}  // namespace

Selector::Selector(const SearchSpace& space, const SearchMethod& method, ChosenEngine engine,
                   StageClock& clock, std::uint64_t spare_gpu_bytes)
    : space_(space),
      method_(method),
      clock_(clock),
      engine_(std::move(engine)),
      spare_gpu_bytes_(spare_gpu_bytes) {
  withFallback([this] { plan(); });
}

Selector::~Selector() = default;

void Selector::plan() {
  loaded_.reset();
  anchors_.reset();
  clock_.time(Stage::kDigestion, [this] { builder_.count(); });
  occurrences_ = builder_.histogram().count({}).peptides;
  // Only where the GPU digests is it known to have memory to spare beside the engine's.
  spares_gpu_memory_ = builder_.isOnGpu() && spare_gpu_bytes_ > 0 &&
                       fractionOf(spare_gpu_bytes_, engine_.gpuBudget()) <= kSpareFractionOfGpu;
  planner_ = std::make_unique<PartitionPlanner>(
      space_, builder_.histogram(), method_, engine_,
      GpuStages{.digestion = builder_.isOnGpu(),
                .other_bytes = spares_gpu_memory_ ? spare_gpu_bytes_ : 0});
  if (!takesAnchors(method_.settings, occurrences_)) {
    whole_plan_ = planner_->plan(std::vector<bool>(kBuckets, true));
    return;
  }
  whole_plan_ = {Partition{}};
  const bool may_use_gpu = engine_.entry().computesRows(/*normalized=*/false);
  const AnchorSearch::Room room{planner_->hostBytesPerPartition(),
                                may_use_gpu ? planner_->gpuBytesBeside({0, 0}) : 0};
  anchors_ = std::make_unique<AnchorSearch>(space_, method_, engine_.settings(), room,
                                            anchorsToKeep(space_), clock_);
}

bool Selector::keepsIndexOnGpu() const {
  return anchors_ ? anchors_->isOnGpu() : loaded_ && engine_.isOnGpu();
}

bool Selector::mayShortlist() const {
  const Settings& settings = method_.settings;
  if (builder_.isOnGpu() || settings.score.normalized || has_too_many_repeats_) return false;
  if (settings.shortlist != ShortlistUse::kAuto) return settings.shortlist == ShortlistUse::kAlways;
  return plannedPartitions() > 1 ||
         occurrences_ >
             (engine_.isOnGpu() ? kMostOccurrencesOfSmallSpace : kMostOccurrencesOfTinySpace);
}

bool Selector::walksForEachBatch() const {
  if (anchors_) return !anchors_->isOnGpu();
  return plannedPartitions() > 1 ||
         (!loaded_ && mayShortlist() && occurrences_ > kMostOccurrencesOfSmallSpace);
}

void Selector::buildIfSmall() {
  withFallback([this] {
    if (anchors_) anchors_->prepare();
    if (anchors_ || plannedPartitions() != 1 || mayShortlist()) return;
    PeptideIndex& index = wholeIndex();
    const FragmentOptions& fragment = method_.settings.fragment;
    if (!fragment.by_activation) index.searcherFor(fragment.ion_types);
  });
}

SearcherOptions Selector::searcherOptions(std::uint64_t gpu_bytes) const {
  SearcherOptions options = method_.settings.searcher;
  // Falling back is not left to the searcher, since the CPU needs other partitions.
  options.engine = engine_.choice().name;
  options.gpu_memory_bytes = std::max<std::uint64_t>(1, gpu_bytes);
  return options;
}

PeptideIndex& Selector::load(Partition partition) {
  if (loaded_) return *loaded_;
  planner_->requireRoomFor(partition);
  // Where activations alternate, every batch needs every index of a partition that is kept.
  std::size_t indexes = method_.settings.fragment.choicesOfIonTypes();
  while (indexes > 1 && (plannedPartitions() != 1 || !planner_->fitsIndexes(partition, indexes))) {
    --indexes;
  }
  const SearcherOptions options = searcherOptions(planner_->gpuBytesBeside(partition) / indexes);
  auto peptides = clock_.time(Stage::kDigestion, [&] { return builder_.build(partition); });
  countAsBuilt(partition, *peptides);
  return loaded_.emplace(std::move(peptides), space_, method_, options, clock_, indexes);
}

/// A whole bucket counts once, however often it is built. What a batch picked counts each time.
void Selector::countAsBuilt(Partition partition, const PeptideStore& peptides) {
  if (has_shortlisted_ && builder_.isOnGpu()) {
    built_ = built_ + peptides.size();
    return;
  }
  std::vector<Mass> edges;
  for (std::size_t bucket = partition.begin + 1; bucket < partition.end; ++bucket) {
    edges.push_back(static_cast<Mass>(bucket) << kBucketMassBits);
  }
  std::vector<Extent> ends = peptides.startsOf(edges);
  ends.push_back(peptides.size());
  Extent begin;
  for (std::size_t bucket = partition.begin; const Extent end : ends) {
    if (!was_bucket_built_[bucket]) built_ = built_ + end - begin;
    was_bucket_built_[bucket++] = true;
    begin = end;
  }
}

void Selector::countAsBuilt(const Candidates& best) {
  const PeptideTable& kept = *best.peptides;
  built_ = built_ + Extent{kept.size(), kept.symbols.size(), kept.positions.size()};
  has_shortlisted_ = true;
}

Candidates Selector::select(std::span<const PreparedSpectrum> spectra, double fraction_of_run,
                            const ReportProgress& report, Oversize oversize) {
  return withFallback([&] {
    if (anchors_) {
      Candidates best = anchors_->search(spectra, report, oversize);
      countAsBuilt(best);
      return best;
    }
    if (loaded_) return loaded_->search(spectra, report);
    if (builder_.isOnGpu() && plannedPartitions() > 1) {
      // Several partitions are built for one batch alone, so they need only its masses.
      clock_.time(Stage::kDigestion, [&] { builder_.restrictTo(spectra); });
      has_shortlisted_ = true;
    }
    const PrecursorCoverage coverage(builder_.histogram(), spectra, method_.windows);
    const BatchWork work{.all_occurrences = occurrences_,
                         .covered_occurrences = coverage.occurrences(),
                         .pairs = coverage.pairs(),
                         .spectra = spectra.size(),
                         .fraction_of_run = fraction_of_run,
                         .partitions = plannedPartitions(),
                         .on_gpu = engine_.isOnGpu()};
    std::optional<Candidates> shortlisted = searchShortlist(spectra, work, report);
    return shortlisted ? std::move(*shortlisted) : searchPartitions(spectra, coverage, report);
  });
}

std::optional<Candidates> Selector::searchShortlist(std::span<const PreparedSpectrum> spectra,
                                                    const BatchWork& work,
                                                    const ReportProgress& report) {
  const bool is_forced = method_.settings.shortlist == ShortlistUse::kAlways;
  if (!mayShortlist() || (!is_forced && !shortlistIsQuicker(work))) return std::nullopt;
  // Keeping a repeat takes about as long as indexing an occurrence.
  const std::uint64_t most_repeats =
      is_forced ? std::numeric_limits<std::uint64_t>::max() : work.covered_occurrences / 4;
  std::optional<Candidates> best = clock_.time(Stage::kSearch, [&] {
    return shortlist(space_, spectra, method_, planner_->hostBytesPerPartition(), most_repeats,
                     report);
  });
  has_too_many_repeats_ = !best;
  if (!best) return std::nullopt;
  countAsBuilt(*best);
  return best;
}

Candidates Selector::searchPartitions(std::span<const PreparedSpectrum> spectra,
                                      const PrecursorCoverage& coverage,
                                      const ReportProgress& report) {
  if (plannedPartitions() == 1) return wholeIndex().search(spectra, report);

  const auto partitionFrom = [&](std::size_t bucket) {
    return planner_->next(bucket, coverage.buckets());
  };
  Candidates best{std::vector<HitList>(spectra.size())};
  // The host merges a partition's hits while the GPU builds the next.
  std::optional<BackgroundWork<void>> merging;
  const auto finishMerging = [&] {
    if (merging) clock_.time(Stage::kSearch, [&] { merging->get(); });
    merging.reset();
  };
  for (Partition next = partitionFrom(0); !next.empty(); next = partitionFrom(next.end)) {
    PeptideIndex& index = load(next);
    finishMerging();
    Candidates found = index.search(spectra, [&](double fraction) {
      report(std::lerp(coverage.fractionBefore(next.begin), coverage.fractionBefore(next.end),
                       fraction));
    });
    const bool overlaps = builder_.isOnGpu() && method_.threads() > 1;
    merging.emplace(overlaps, [this, &best, found = std::move(found)] {
      best.merge(found.lists, *found.peptides, method_.settings.depth(), method_.threads());
    });
    if (!overlaps) finishMerging();
    // The next partition is planned by the GPU memory that is free without this one.
    loaded_.reset();
  }
  finishMerging();
  return best;
}

SelectionReport Selector::report() const {
  const PeptideCount built{built_.rows, built_.symbols};
  const FragmentOptions& fragment = method_.settings.fragment;
  return {.peptides = built.peptides,
          .fragment_ions = fragment.by_activation
                               ? std::nullopt
                               : std::optional(built.bonds() * fragment.ion_types.size()),
          .peptides_not_built = occurrences_ - std::min(occurrences_, built_.positions),
          .shortlisted = has_shortlisted_,
          .anchored = hasAnchors(),
          .losses = builder_.histogram().losses,
          .engine = engine_.choice()};
}

}  // namespace prefilter
