#include "pipeline/piecewise_search.h"

#include <malloc.h>

#include <cmath>
#include <utility>

#include "search/engine_table.h"
#include "shortlist/shortlist.h"

namespace prefilter {
namespace {

// So many are built in a few seconds, and are one piece on nearly any GPU.
constexpr std::uint64_t kMostFormsOfSmallSpace = 1U << 25;
// Building a form into a piece costs about as much as scoring so many for a shortlist.
constexpr double kPairsPerFormOnCpu = 12;
constexpr double kPairsPerFormOnGpu = 4;

bool isSmall(const Census& census) { return census.count({}).forms <= kMostFormsOfSmallSpace; }

}  // namespace

PiecewiseSearch::PiecewiseSearch(const SearchSpace& space, const SearchOptions& options,
                                 const HostBudget& budget, std::future<EngineChoice> engine,
                                 StageClock& clock)
    : space_(space),
      options_(options),
      budget_(budget),
      clock_(clock),
      census_(clock.time(Stage::kDigestion, [&] { return takeCensus(space, options.threads()); })) {
  if (options.shortlist != ShortlistUse::kAlways && isSmall(census_) &&
      canListAllForms(space, census_, budget)) {
    listed_ = list({});
  }
  engine_ = engine.get();
  may_fall_back_ = options.searcher.engine == kAutoEngine && engine_.name != kCpuEngine;
  withFallback([this] { plan(); });
}

void PiecewiseSearch::withFallback(const std::function<void()>& work) {
  try {
    work();
    return;
  } catch (const EngineError& error) {
    if (!std::exchange(may_fall_back_, false)) throw;
    engine_ = fallBackToCpu(settingsOf(options_.searcher), error);
  }
  loaded_.reset();
  plan();
  work();
}

void PiecewiseSearch::plan() {
  options_.searcher.engine = engine_.name;
  planner_ = std::make_unique<PiecePlanner>(space_, census_, options_, budget_, engine_.name);
  whole_plan_ = planner_->plan(std::vector<bool>(kBuckets, true));
  if (plannedPieces() != 1) listed_.reset();
}

void PiecewiseSearch::prepare() {
  withFallback([this] {
    if (!listed_) return;
    LoadedPiece& piece = load(whole_plan_.front());
    if (!options_.fragment.by_activation) piece.indexFor(options_.fragment.ion_types);
  });
}

FormList PiecewiseSearch::list(Piece piece) {
  return clock_.time(Stage::kDigestion,
                     [&] { return listForms(space_, census_, piece, options_.threads()); });
}

LoadedPiece& PiecewiseSearch::load(Piece piece) {
  if (loaded_) return *loaded_;
  // The last piece's small blocks would otherwise stay with the process, beside the next piece.
  malloc_trim(0);
  FormList forms = listed_ ? std::move(*listed_) : list(piece);
  listed_.reset();
  LoadedPiece& loaded = loaded_.emplace(std::move(forms), space_, options_, clock_);
  built_.addPiece(piece, loaded.peptides());
  return loaded;
}

BestHits PiecewiseSearch::search(std::span<const Spectrum* const> spectra, double share_of_run,
                                 const Report& report) {
  const Reach reach(census_, spectra, PrecursorWindows(options_.precursor));
  BestHits best;
  withFallback([&] {
    std::optional<BestHits> shortlisted;
    if (prefersShortlist(share_of_run, reach)) shortlisted = searchShortlist(spectra, report);
    best = shortlisted ? std::move(*shortlisted) : searchPieces(spectra, reach, report);
  });
  return best;
}

bool PiecewiseSearch::prefersShortlist(double share_of_run, const Reach& reach) const {
  if (options_.shortlist == ShortlistUse::kNever || loaded_ || options_.score.normalized) {
    return false;
  }
  if (options_.shortlist == ShortlistUse::kAlways) return true;
  // A single piece is built once for the whole run.
  const double built_forms = plannedPieces() == 1
                                 ? share_of_run * static_cast<double>(census_.count({}).forms)
                                 : static_cast<double>(reach.forms());
  const double pairs_per_form =
      engine_.name == kCpuEngine ? kPairsPerFormOnCpu : kPairsPerFormOnGpu;
  return !isSmall(census_) && reach.pairs() < pairs_per_form * built_forms;
}

std::optional<BestHits> PiecewiseSearch::searchShortlist(std::span<const Spectrum* const> spectra,
                                                         const Report& report) {
  std::optional<FormList> forms = clock_.time(Stage::kSearch, [&] {
    return shortlist(space_, spectra, options_, planner_->hostBytesPerPiece(), report);
  });
  if (!forms) return std::nullopt;
  LoadedPiece piece(std::move(*forms), space_, options_, clock_);
  BestHits best{std::vector<HitList>(spectra.size())};
  best.merge(piece.search(spectra, [](double) {}), piece.peptides(), options_.depth(),
             options_.threads());
  built_.addShortlist(piece.peptides());
  return best;
}

BestHits PiecewiseSearch::searchPieces(std::span<const Spectrum* const> spectra, const Reach& reach,
                                       const Report& report) {
  const auto pieceFrom = [&](std::size_t bucket) {
    if (plannedPieces() != 1) return planner_->next(bucket, reach.buckets());
    return bucket == 0 ? whole_plan_.front() : Piece{bucket, bucket};
  };
  BestHits best{std::vector<HitList>(spectra.size())};
  for (Piece piece = pieceFrom(0); !piece.empty(); piece = pieceFrom(piece.end)) {
    LoadedPiece& loaded = load(piece);
    const std::vector<HitList> lists = loaded.search(spectra, [&](double share) {
      report(std::lerp(reach.shareBefore(piece.begin), reach.shareBefore(piece.end), share));
    });
    clock_.time(Stage::kSearch, [&] {
      best.merge(lists, loaded.peptides(), options_.depth(), options_.threads());
    });
    // The next piece is planned by the GPU memory that is free without this one.
    if (plannedPieces() != 1) loaded_.reset();
  }
  return best;
}

}  // namespace prefilter
