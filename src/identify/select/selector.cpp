#include "identify/select/selector.h"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "identify/select/shortlist.h"

namespace prefilter {

template <typename Work>
auto Selector::withFallback(Work work) {
  return engine_.withFallback(work, [this] {
    loaded_.reset();
    plan();
  });
}

Selector::Selector(const SearchSpace& space, const SearchMethod& method,
                   std::future<ChosenEngine> engine, StageClock& clock)
    : space_(space),
      method_(method),
      clock_(clock),
      histogram_(
          clock.time(Stage::kDigestion, [&] { return countPeptides(space, method.threads()); })),
      listed_(listIfSmall()),
      engine_(engine.get()) {
  withFallback([this] { plan(); });
}

std::optional<OccurrenceList> Selector::listIfSmall() const {
  if (method_.settings.shortlist == ShortlistUse::kAlways ||
      histogram_.count({}).peptides > kMostOccurrencesOfSmallSpace ||
      !canListAllOccurrences(space_, histogram_, method_.budget)) {
    return std::nullopt;
  }
  return list({});
}

OccurrenceList Selector::list(Partition partition) const {
  return clock_.time(Stage::kDigestion, [&] {
    return listOccurrences(space_, histogram_, partition, method_.threads());
  });
}

void Selector::plan() {
  planner_ = std::make_unique<PartitionPlanner>(space_, histogram_, method_, engine_);
  whole_plan_ = planner_->plan(std::vector<bool>(kBuckets, true));
  if (plannedPartitions() != 1) listed_.reset();
}

void Selector::buildIfSmall() {
  withFallback([this] {
    if (!listed_) return;
    PeptideIndex& index = load(whole_plan_.front());
    const FragmentOptions& fragment = method_.settings.fragment;
    if (!fragment.by_activation) index.searcherFor(fragment.ion_types);
  });
}

PeptideIndex& Selector::load(Partition partition) {
  if (loaded_) return *loaded_;
  // The last partition's small blocks would otherwise stay with the process, beside the next one.
  malloc_trim(0);
  OccurrenceList occurrences = listed_ ? std::move(*listed_) : list(partition);
  listed_.reset();
  // Where activations alternate, every batch needs every index of a partition that is kept.
  std::size_t indexes = method_.settings.fragment.choicesOfIonTypes();
  while (indexes > 1 && !(plannedPartitions() == 1 && planner_->fitsIndexes(partition, indexes))) {
    --indexes;
  }
  PeptideIndex& index =
      loaded_.emplace(std::move(occurrences), space_, method_, engine_, clock_, indexes);

  const PeptideTable& table = *index.peptides();
  std::size_t begin = 0;
  for (std::size_t bucket = partition.begin; bucket < partition.end; ++bucket) {
    const auto end = static_cast<std::size_t>(
        std::ranges::upper_bound(table.masses, bucket, {}, bucketOf) - table.masses.begin());
    if (!was_bucket_built_[bucket]) countAsBuilt(table, begin, end);
    was_bucket_built_[bucket] = true;
    begin = end;
  }
  return index;
}

void Selector::countAsBuilt(const PeptideTable& table, std::size_t begin, std::size_t end) {
  built_ += {end - begin, table.symbol_offsets[end] - table.symbol_offsets[begin]};
  built_occurrences_ += table.position_offsets[end] - table.position_offsets[begin];
}

Candidates Selector::select(std::span<const PreparedSpectrum> spectra, double fraction_of_run,
                            const ReportProgress& report) {
  const PrecursorCoverage coverage(histogram_, spectra, method_.windows);
  return withFallback([&] {
    std::optional<Candidates> shortlisted;
    if (prefersShortlist(fraction_of_run, coverage)) shortlisted = searchShortlist(spectra, report);
    return shortlisted ? std::move(*shortlisted) : searchPartitions(spectra, coverage, report);
  });
}

bool Selector::prefersShortlist(double fraction_of_run, const PrecursorCoverage& coverage) const {
  const ShortlistUse use = method_.settings.shortlist;
  if (use == ShortlistUse::kNever || loaded_ || method_.settings.score.normalized) return false;
  return use == ShortlistUse::kAlways ||
         shortlistIsQuicker({.all_occurrences = histogram_.count({}).peptides,
                             .covered_occurrences = coverage.occurrences(),
                             .pairs = coverage.pairs(),
                             .fraction_of_run = fraction_of_run,
                             .partitions = plannedPartitions(),
                             .on_gpu = engine_.isOnGpu()});
}

std::optional<Candidates> Selector::searchShortlist(std::span<const PreparedSpectrum> spectra,
                                                    const ReportProgress& report) {
  std::optional<OccurrenceList> occurrences = clock_.time(Stage::kSearch, [&] {
    return shortlist(space_, spectra, method_, planner_->hostBytesPerPartition(), report);
  });
  if (!occurrences) return std::nullopt;
  PeptideIndex index(std::move(*occurrences), space_, method_, engine_, clock_);
  Candidates best{index.search(spectra, [](double) {}), index.peptides()};
  countAsBuilt(*best.peptides, 0, best.peptides->size());
  has_shortlisted_ = true;
  return best;
}

Candidates Selector::searchPartitions(std::span<const PreparedSpectrum> spectra,
                                      const PrecursorCoverage& coverage,
                                      const ReportProgress& report) {
  if (plannedPartitions() == 1) {
    PeptideIndex& index = load(whole_plan_.front());
    return {index.search(spectra, report), index.peptides()};
  }
  const auto partitionFrom = [&](std::size_t bucket) {
    return planner_->next(bucket, coverage.buckets());
  };
  Candidates best{std::vector<HitList>(spectra.size())};
  for (Partition next = partitionFrom(0); !next.empty(); next = partitionFrom(next.end)) {
    PeptideIndex& index = load(next);
    const std::vector<HitList> lists = index.search(spectra, [&](double fraction) {
      report(std::lerp(coverage.fractionBefore(next.begin), coverage.fractionBefore(next.end),
                       fraction));
    });
    clock_.time(Stage::kSearch, [&] {
      best.merge(lists, *index.peptides(), method_.settings.depth(), method_.threads());
    });
    // The next partition is planned by the GPU memory that is free without this one.
    loaded_.reset();
  }
  return best;
}

SelectionReport Selector::report() const {
  const std::uint64_t occurrences = histogram_.count({}).peptides;
  const FragmentOptions& fragment = method_.settings.fragment;
  return {.peptides = built_.peptides,
          .fragment_ions = fragment.by_activation
                               ? std::nullopt
                               : std::optional(built_.bonds() * fragment.ion_types.size()),
          .peptides_not_built = occurrences - std::min(occurrences, built_occurrences_),
          .shortlisted = has_shortlisted_,
          .losses = histogram_.losses,
          .engine = engine_.choice()};
}

}  // namespace prefilter
