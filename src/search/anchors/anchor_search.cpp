#include "search/anchors/anchor_search.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string_view>
#include <utility>

#include "base/arithmetic.h"
#include "base/background_work.h"
#include "base/parallel.h"
#include "peptides/chemistry/fragments.h"

namespace prefilter {
namespace {

// Fewer peptides are all scored in seconds.
constexpr std::uint64_t kLeastOccurrencesForAnchors = 1U << 25;
// In a narrower window, most anchors have no peptide.
constexpr double kLeastOpenDaltons = 200;
// At m/z 1000. With more, too many peaks lie a step apart by chance: 0.05 lost over 1% of the hits.
constexpr double kWidestToleranceForAnchors = 0.04;

constexpr std::size_t kLeastAnchors = 8192;
constexpr std::size_t kResiduesPerAnchor = 3000;
// Beside the proteins: for the smallest segments, and for the anchors of a few spectra.
constexpr std::uint64_t kLeastGpuBytesForAnchors = 64 * kMebibyte;
constexpr std::uint64_t kLeastGpuBytesPerAnchor = 256;
constexpr std::size_t kLeastPositionsPerLocator = 1U << 16;
constexpr std::uint64_t kLeastRoomForCopies = 1U << 16;

}  // namespace

bool resolvesAnchors(const FragmentOptions& fragment) {
  return fragment.tolerance.daltonsAt(1000) <= kWidestToleranceForAnchors * (1 + 1e-9);
}

bool takesAnchors(const Settings& settings, std::uint64_t occurrences) {
  const PrecursorOptions& precursor = settings.precursor;
  // The other scores promise the best of all peptides.
  if (!settings.score.isCalibrated() || !precursor.allowsAnyShift()) return false;
  if (settings.anchors != AnchorUse::kAuto) return settings.anchors == AnchorUse::kAlways;
  // With both ends specific, an anchor has hardly more than one peptide.
  return settings.digestion.specificity != Specificity::kFull &&
         occurrences >= kLeastOccurrencesForAnchors && resolvesAnchors(settings.fragment) &&
         (precursor.mode == PrecursorMode::kOff ||
          precursor.open_max - precursor.open_min >= kLeastOpenDaltons);
}

std::size_t anchorsToKeep(const SearchSpace& space) {
  const std::size_t anchors =
      std::max(kLeastAnchors, space.database.residues().size() / kResiduesPerAnchor);
  // An enzyme's cuts bring the right anchors forward.
  return space.digestion.specificity == Specificity::kNone ? anchors : anchors / 2;
}

AnchorSearch::AnchorSearch(const SearchSpace& space, const SearchMethod& method,
                           const EngineSettings& engine, Room room, std::size_t anchors,
                           StageClock& clock)
    : space_(space),
      method_(method),
      engine_settings_(engine),
      room_(room),
      anchors_(anchors),
      clock_(clock),
      positions_per_locator_(
          std::clamp<std::uint64_t>(room.host_bytes / 2 / StretchLocator::kBytesPerPosition,
                                    kLeastPositionsPerLocator, StretchLocator::kMostPositions)) {
  const std::size_t residues = space.database.residues().size();
  room_.host_bytes -= std::min(room_.host_bytes, std::min(positions_per_locator_, residues) *
                                                     StretchLocator::kBytesPerPosition);
  // The engines leave this part.
  most_copies_ = std::max(kLeastRoomForCopies, room_.host_bytes / 6 / LocatedHits::kBytesPerCopy);
  if (room_.gpu_bytes < residues + kLeastGpuBytesForAnchors + kLeastGpuBytesPerAnchor * anchors)
    room_.gpu_bytes = 0;
}

RowRule AnchorSearch::ruleFor(Activation activation) const {
  const FragmentOptions& fragment = method_.settings.fragment;
  return rowRule(FragmentIons(space_.chemistry, space_.alphabet), fragment.tolerance,
                 fragment.ionTypesFor(activation));
}

AnchorEngine& AnchorSearch::engineFor(const RowRule& rule) {
  if (engine_ && matrix_->space().rule->masses == rule.masses) return *engine_;
  engine_.reset();
  clock_.time(Stage::kIndex, [&] {
    matrix_ =
        std::make_unique<AnchorMatrix>(space_, rule.masses, method_.settings.fragment.tolerance);
    const AnchorLimits limits{anchors_, method_.settings.depth(), room_.host_bytes,
                              room_.gpu_bytes};
    engine_ = isOnGpu() ? makeGpuAnchorEngine(*matrix_, limits, engine_settings_)
                        : makeCpuAnchorEngine(*matrix_, limits, method_.threads());
  });
  return *engine_;
}

const StretchLocator& AnchorSearch::locatorFrom(Position begin) {
  if (locator_ && located_ == begin) return *locator_;
  const std::string_view residues = space_.database.residues();
  located_ = begin;
  return clock_.time(Stage::kIndex, [&]() -> const StretchLocator& {
    return locator_.emplace(residues, begin,
                            std::min(begin + positions_per_locator_, residues.size()),
                            method_.threads());
  });
}

void AnchorSearch::prepare() {
  BackgroundWork<void> locator(isOnGpu() && method_.threads() > 1, [this] { locatorFrom(0); });
  engineFor(ruleFor(Activation::kUnknown));
  locator.get();
}

Candidates AnchorSearch::search(std::span<const PreparedSpectrum> spectra,
                                const ReportProgress& report, Oversize oversize) {
  if (spectra.empty()) return {};
  const FragmentOptions& fragment = method_.settings.fragment;
  std::vector<const PreparedSpectrum*> all;
  for (const PreparedSpectrum& spectrum : spectra) all.push_back(&spectrum);
  std::vector<LocatedHits> hits(spectra.size());
  Tally tally{.oversize = oversize};
  // Locators that take turns would be made again for each part that the engine gives.
  const bool keeps_locator = positions_per_locator_ >= space_.database.residues().size();
  for (std::span rest(all); !rest.empty();) {
    const Activation activation = rest.front()->activation;
    const auto others = std::ranges::stable_partition(rest, [&](const PreparedSpectrum* spectrum) {
      return std::ranges::equal(fragment.ionTypesFor(spectrum->activation),
                                fragment.ionTypesFor(activation));
    });
    const std::span alike(rest.begin(), others.begin());
    const RowRule rule = ruleFor(activation);
    AnchorEngine& engine = engineFor(rule);
    const double before = 1 - fractionOf(rest.size(), all.size());
    const auto take = [&](std::size_t first, std::span<FoundPeptides> found) {
      const auto hitsOf = [&](std::size_t i) -> LocatedHits& {
        return hits[alike[first + i] - spectra.data()];
      };
      for (std::size_t i = 0; i < found.size(); ++i) hitsOf(i) = LocatedHits(std::move(found[i]));
      if (keeps_locator) locate(found.size(), hitsOf, tally);
    };
    clock_.time(Stage::kSearch, [&] {
      engine.search({alike, rule, space_, method_}, take, [&](double part) {
        report(before + part * fractionOf(alike.size(), all.size()));
      });
    });
    rest = others;
  }
  if (!keeps_locator)
    locate(
        hits.size(), [&](std::size_t i) -> LocatedHits& { return hits[i]; }, tally);
  return clock_.time(Stage::kDigestion,
                     [&] { return candidatesOf(hits, matrix_->space(), method_.threads()); });
}

void AnchorSearch::locate(std::size_t count,
                          const std::function<LocatedHits&(std::size_t)>& hits_of, Tally& tally) {
  const std::size_t residues = space_.database.residues().size();
  for (Position begin = 0; begin < residues; begin += positions_per_locator_) {
    const StretchLocator& locator = locatorFrom(begin);
    parallelFor(count, method_.threads(), [&](std::size_t i, unsigned) {
      const std::uint64_t copies = tally.copies += hits_of(i).addCopies(matrix_->space(), locator);
      const std::size_t visits = ++tally.visits;
      if (copies > most_copies_ && tally.oversize == Oversize::kRefused) {
        // Fewer than those that seem to fit, so that the next try is hardly in vain.
        throw BatchTooLarge(visits / divideRoundingUp(residues, positions_per_locator_) * 3 / 4);
      }
    });
  }
}

}  // namespace prefilter
