#include "pipeline/further_selection.h"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <set>
#include <utility>

#include "base/text.h"
#include "learn/settings/probe_proteins.h"
#include "options/next/next_parameters.h"
#include "options/search_options.h"
#include "search/anchors/anchor_search.h"
#include "search/rank/ranking.h"

namespace prefilter {
namespace {

using enum Specificity;

// Among more, the host takes minutes.
constexpr std::size_t kMostResiduesForAnchors = kResiduesOfLargeDatabase;
// The host takes a few minutes of one core for so many, in closed windows and in open ones.
constexpr std::size_t kMostResiduesWithoutEnzyme = 256'000'000;
constexpr std::size_t kMostPeptidesWithoutAnchors = 200'000'000;
// Above the eightfold of a mammal's. The search with any shift has found what has only one.
constexpr double kMostPeptidesWithShifts = 1e8;
// No search here needs a fourth of this beside the proteins, so a larger budget is not checked.
constexpr std::uint64_t kAmpleBytes = 512 * kMebibyte;
constexpr std::uint64_t kAmpleBytesPerResidue = 32;
// The default of Sage and MSFragger, and the usual limit for HLA class II.
constexpr std::size_t kLongestOfEngines = 50;
constexpr std::size_t kLongestLigand = 25;
// At high resolution, and at low. A calibration moves precursors by a few of the usual 20 ppm.
constexpr std::array kUsualForPrecursors{Tolerance{25}, Tolerance{1.5, false}};
constexpr std::array kUsualForFragments{Tolerance{20}, Tolerance{0.5, false}};
// Of -selection:chance_share. The next engine can accept the weakest hits of a search that is like
// its own, and hardly those of a far wider one.
constexpr double kChancePartOfAlike = 0.25;
constexpr double kChancePartOfWider = 0.04;

/// Puts back the peptides of a space, to which the run's own matches refer.
class KeptPeptides {
 public:
  explicit KeptPeptides(SearchSpace& space)
      : space_(space), kept_{space.chemistry,
                             space.alphabet,
                             space.digestion,
                             space.modification_limits,
                             {},
                             space.decoys} {}
  KeptPeptides(const KeptPeptides&) = delete;
  KeptPeptides& operator=(const KeptPeptides&) = delete;
  ~KeptPeptides() {
    kept_.database = std::move(space_.database);
    space_ = std::move(kept_);
  }

 private:
  SearchSpace& space_;
  SearchSpace kept_;
};

Tolerance widened(Tolerance own, const std::array<Tolerance, 2>& usual) {
  return std::max(own, usual[resolvesIsotopes(own) ? 0 : 1],
                  [](Tolerance a, Tolerance b) { return a.daltonsAt(1000) < b.daltonsAt(1000); });
}

/// The run's settings with the calibrated score, no shift, and the margins that users allow.
Settings generousSettings(Settings settings) {
  DigestionOptions& digestion = settings.digestion;
  digestion.min_length = std::min(digestion.min_length, DigestionOptions{}.min_length);
  digestion.max_length = std::max(
      digestion.max_length, digestion.specificity == kNone ? kLongestLigand : kLongestOfEngines);
  PrecursorOptions& precursor = settings.precursor;
  if (precursor.allowsAnyShift()) precursor.mode = PrecursorMode::kClosed;
  if (precursor.mode == PrecursorMode::kClosed) precursor.min_charge = 1;
  precursor.tolerance = widened(precursor.tolerance, kUsualForPrecursors);
  settings.fragment.tolerance = widened(settings.fragment.tolerance, kUsualForFragments);
  if (resolvesIsotopes(precursor.tolerance)) {
    std::set<int> errors{0, 1};
    errors.insert(precursor.isotope_errors.begin(), precursor.isotope_errors.end());
    precursor.isotope_errors.assign(errors.begin(), errors.end());
  }
  precursor.max_peptides = std::max<std::size_t>(precursor.max_peptides, kUsualPeptidesOfSpectrum);
  if (!settings.score.isCalibrated()) settings.score = {};
  settings.anchors = AnchorUse::kAuto;
  settings.top_hits = std::min(settings.top_hits, kChanceDepth);
  settings.reports_features = settings.reports_fragments = false;
  return settings;
}

std::string withRemedy(std::string_view trouble) {
  return concat("while selecting for -out_fasta: ", trouble,
                "; -selection:scope search selects with fewer searches");
}

Settings withEnds(Settings settings, Specificity specificity) {
  settings.digestion.specificity = specificity;
  return settings;
}

bool allowsUsualShifts(const PrecursorOptions& precursor) {
  const PrecursorOptions usual;
  return precursor.mode == PrecursorMode::kOff ||
         (precursor.mode == PrecursorMode::kOpen && precursor.open_min <= usual.open_min &&
          precursor.open_max >= usual.open_max);
}

Settings withAnyShift(Settings settings, const Chemistry& chemistry) {
  PrecursorOptions& precursor = settings.precursor;
  precursor.open_min = std::min(precursor.open_min, PrecursorOptions{}.open_min);
  precursor.open_max = std::max(precursor.open_max, PrecursorOptions{}.open_max);
  precursor.mass_offsets.clear();
  settings.precursor = discoverySettings(settings, chemistry).precursor;
  return settings;
}

class OnlyWarnings final : public SilentConsole {
 public:
  explicit OnlyWarnings(Console& console) : console_(console) {}
  void warn(const std::string& message) override { console_.warn(withRemedy(message)); }

 private:
  Console& console_;
};

class FurtherSearches {
 public:
  /// Without a reducer the searches are only planned, which refuses those that do not fit.
  FurtherSearches(Run& run, SearchSpace& space, OwnSearch own, DatabaseReducer* reducer)
      : run_(run), space_(space), own_(std::move(own)), reducer_(reducer) {}

  void searchAsNextEngine() {
    const OptionValues& given = *run_.job.values;
    const OptionValues used = run_.learned ? given + run_.learned->changes : given;
    const OptionValues& values = given.next_parameters->values;
    // These overrule what a file states, though it need not name them.
    constexpr std::array kUnstated{"enzyme_rule", "modifications:metabolic_label",
                                   "precursor:mode"};
    const auto isUsed = [&](const OptionWords& one) { return used.holds(one.name, one.words); };
    if (std::ranges::all_of(run_.job.next_search, isUsed) &&
        std::ranges::all_of(kUnstated,
                            [&](auto name) { return used.value(name) == values.value(name); })) {
      return;
    }
    const Settings& next = given.next_parameters->settings;
    Settings settings = generousSettings(own_.settings);
    settings.chemistry = next.chemistry;
    settings.digestion = next.digestion;
    settings.modification_limits = next.modification_limits;
    settings.precursor = next.precursor;
    settings.fragment = next.fragment;
    const KeptPeptides kept(space_);
    redefine(space_, settings, run_.front_end.catalogue);
    search("as the next engine", settings, Pass::Lists::kAll, kChancePartOfAlike);
  }

  void searchWidely() {
    const KeptPeptides kept(space_);
    const Settings generous = generousSettings(own_.settings);
    const Settings free = withFreeEnds(generous);
    // A whole window holds too many peptides with free ends. Any shift takes its ions too.
    if (generous.precursor.mode == PrecursorMode::kClosed) searchFreeEnds(free);
    Settings specific = withEnds(generous, ownEnds() == kNone ? kNone : kFull);
    const bool has_shifts = declare(searchAnyShift(specific, free), specific);
    const bool lacks_further = specific.hasRounds() && !own_.settings.hasRounds();
    if (lacks_further) own_.explained.forget();
    // Further peptides take most of a search's time, and wider margins alone add few.
    search(has_shifts ? "with the frequent shifts and wider margins" : "with wider margins",
           specific, lacks_further || has_shifts ? Pass::Lists::kAll : Pass::Lists::kStated,
           kChancePartOfAlike);
  }

 private:
  [[nodiscard]] Specificity ownEnds() const { return own_.settings.digestion.specificity; }
  [[nodiscard]] std::size_t residues() const { return space_.database.residues().size(); }
  [[nodiscard]] bool hasAnchorsFor(const FragmentOptions& fragment) const {
    return residues() <= kMostResiduesForAnchors && resolvesAnchors(fragment) &&
           fragment.ion_trap_daltons == 0;
  }

  void leaveOut(std::string_view how) const {
    if (reducer_ == nullptr) return;
    run_.console.note(concat("Select:   no search ", how, ", since it would be too large"));
  }

  void searchFreeEnds(const Settings& free) {
    if (ownEnds() == kNone) return;
    if (ownEnds() == kFull) {
      Settings semi = withEnds(free, kSemi);
      semi.digestion.max_length = std::max(semi.digestion.max_length, kLongestOfEngines);
      search("with one free end", semi);
    }
    if (hasAnchorsFor(free.fragment)) return;
    // A next engine that is known has had its search.
    const bool is_known = !run_.job.next_search.empty();
    if (residues() > (is_known ? kMostResiduesForAnchors : kMostResiduesWithoutEnzyme)) {
      leaveOut("without an enzyme");
    } else {
      search("without an enzyme", free);
    }
  }

  /// Returns the frequent shifts.
  std::vector<FrequentShift> searchAnyShift(Settings specific, const Settings& free) {
    const bool has_anchors = hasAnchorsFor(free.fragment);
    const bool was_open = allowsUsualShifts(own_.settings.precursor);
    std::vector<FrequentShift> shifts(own_.shifts.begin(), own_.shifts.end());
    if (!was_open && ownEnds() != kNone) {
      shifts = search("with any shift", withAnyShift(specific, space_.chemistry));
    } else if (!was_open && !has_anchors) {
      const DigestionOptions& own = specific.digestion = own_.settings.digestion;
      if (residues() * (1 + own.max_length - own.min_length) > kMostPeptidesWithoutAnchors) {
        leaveOut("with any shift");
      } else {
        specific.modification_limits = free.modification_limits;
        shifts = search("with any shift", withAnyShift(specific, space_.chemistry));
      }
    }
    if (!has_anchors || (was_open && ownEnds() == kNone)) return shifts;
    Settings widest = withAnyShift(free, space_.chemistry);
    widest.anchors = AnchorUse::kAlways;
    auto of_widest = search("without an enzyme, with any shift", widest);
    return ownEnds() == kNone ? of_widest : shifts;
  }

  /// With one variable modification, or none if that would more than double the peptides.
  Settings withFreeEnds(Settings settings) {
    PeptideEstimator estimator(space_, settings.threads());
    const auto peptidesWith = [&](std::size_t modifications) {
      space_.digestion.specificity = kFull;
      space_.modification_limits.max_variable_modifications = modifications;
      return estimator.count(space_);
    };
    std::size_t& limit = settings.modification_limits.max_variable_modifications;
    limit = limit > 0 && peptidesWith(1) <= 2 * peptidesWith(0) ? 1 : 0;
    if (ownEnds() != kNone) settings.digestion.max_length = DigestionOptions{}.max_length;
    return withEnds(std::move(settings), kNone);
  }

  /// As variable modifications, in the settings and the space. Returns whether it added any.
  bool declare(std::vector<FrequentShift> shifts, Settings& settings) {
    // The spectra without a shift are explained, and so missing from the counts.
    for (FrequentShift& shift : shifts) {
      for (ShiftSite& site : shift.sites)
        site.modification.fixed = site.is_nearly_always_there = false;
    }
    space_.digestion = settings.digestion;
    space_.modification_limits = settings.modification_limits;
    const std::size_t before = space_.chemistry.modifications.size();
    addModifications(shifts, settings, space_, kMostPeptidesWithShifts);
    return space_.chemistry.modifications.size() > before;
  }

  /// With the space's chemistry. Returns the frequent shifts.
  std::vector<FrequentShift> search(std::string_view how, const Settings& settings,
                                    Pass::Lists kinds = Pass::Lists::kStated,
                                    double chance_part = kChancePartOfWider) {
    space_.digestion = settings.digestion;
    space_.modification_limits = settings.modification_limits;
    // Generated decoys mirror their targets only for the digestion that they were made for.
    space_.decoys.generated = mirrors_;
    const SearchMethod method(settings);
    if (reducer_ == nullptr) {
      const Selector planned(space_, method, run_.engine.get(), run_.clock, 0);
      return {};
    }
    using enum ExplainedSpectra::By;
    const bool takes_shifts = settings.precursor.allowsAnyShift();
    // A shifted hit may be a longer or shorter stretch than the right one, of the right protein.
    const auto wanted =
        takes_shifts && reducer_->level() == EntryLevel::kProtein ? kShift : kPeptide;
    const std::size_t spectra = own_.explained.countLacking(wanted);
    if (spectra == 0) return {};
    run_.console.note(
        concat("Select:   ", spectra, spectra == 1 ? " spectrum" : " spectra", " again, ", how));
    // A copy, since the next batch is read while the last is taken.
    run_.spectra.restrictTo(std::bind_front(&ExplainedSpectra::lacks, own_.explained, wanted));

    OnlyWarnings quiet(run_.console);
    Pass pass(space_, method, run_.engine.get(), Pass::Purpose::kRanking, quiet, run_.clock);
    reducer_->beginSearch(settings.top_hits, chance_part);
    FirstHits firsts;
    ShiftDiscovery shifts(space_, method, names_);
    const auto take = [&](const SelectedPart& part) {
      const std::vector<MatchList> lists =
          run_.clock.time(Stage::kRanking, [&] { return rankCandidates(part, space_, method); });
      reducer_->add(part.lists, part.peptides, lists);
      own_.explained.add(part, lists, /*is_calibrated=*/true);
      if (takes_shifts) shifts.add(part.spectra, lists, firsts.size());
      for (const MatchList& matches : lists) {
        if (!matches.empty()) firsts.push_back(firstHitOf(matches.front()));
      }
    };
    pass.run(run_.spectra, run_.console, take, kinds);
    reducer_->keepScoresFrom(
        leastScoresToKeep(firsts, space_.database.decoyCount() > 0, settings.score),
        /*are_calibrated=*/true);
    return shifts.frequentShifts(firsts, own_.reporter);
  }

  Run& run_;
  SearchSpace& space_;
  OwnSearch own_;
  DatabaseReducer* reducer_;
  std::vector<Modification> names_ = namesForShifts(run_.front_end.catalogue);
  bool mirrors_ = space_.decoys.generated && space_.digestion.specificity == kNone;
};

bool isWide(const Job& job) { return job.reduction.scope == SelectionScope::kWide; }

void goThroughSearches(Run& run, OwnSearch own, DatabaseReducer* reducer) {
  // Other searches may be using a space that is kept.
  std::optional<SearchSpace> copy;
  SearchSpace& space = run.kept_pass != nullptr ? copy.emplace(run.space) : run.space;
  FurtherSearches searches(run, space, std::move(own), reducer);
  try {
    if (!run.job.next_search.empty()) searches.searchAsNextEngine();
    if (isWide(run.job)) searches.searchWidely();
  } catch (const InvalidOption& refusal) {
    throw InvalidOption(withRemedy(refusal.what()));
  }
}

}  // namespace

bool selectsFurther(const Job& job) {
  return !job.fasta_path.empty() && !job.crosslinks && !job.reduction.keep_all &&
         (isWide(job) || !job.next_search.empty());
}

double chancePartOfOwnSearch(const Job& job) {
  // An engine fits its e-values to the wrong peptides of each spectrum, and these take little room.
  return isWide(job) && job.reduction.level == EntryLevel::kProtein ? kChancePartOfAlike : 1;
}

void requireRoomToSelect(Run& run, const SearchMethod& own) {
  const ProteinDatabase& database = run.space.database;
  if (own.budget.leftBeside(database.measure().bytes()) <
      kAmpleBytes + kAmpleBytesPerResidue * database.residues().size())
    goThroughSearches(run, {own.settings, {}, {}, {}}, nullptr);
}

void selectFurther(Run& run, OwnSearch own, DatabaseReducer& reducer) {
  goThroughSearches(run, std::move(own), &reducer);
}

}  // namespace prefilter
