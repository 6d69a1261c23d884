#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "kernels/shared/digest_rule.h"
#include "peptides/chemistry/chemistry.h"
#include "peptides/proteins/decoys.h"
#include "prefilter/search.h"
#include "spectra/calibration.h"
#include "spectra/fragment_options.h"
#include "spectra/peak_selection.h"
#include "spectra/precursor_windows.h"
#include "spectra/scoring.h"

namespace prefilter {

/// How users spell the values of an enumeration, in the order of its declaration.
template <typename Enum, std::size_t kCount>
struct EnumNames {
  std::array<std::string_view, kCount> names;

  [[nodiscard]] constexpr std::string_view nameOf(Enum value) const {
    return names[static_cast<std::size_t>(value)];
  }

  [[nodiscard]] Enum valueOf(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw InvalidOption("'" + std::string(name) + "' is not a choice");
    return static_cast<Enum>(found - names.begin());
  }
};

enum class EntryLevel { kProtein, kPeptide };

/// What selects the entries: any likely next search, or the run's own.
enum class SelectionScope { kWide, kSearch };

struct ReductionOptions {
  EntryLevel level = EntryLevel::kProtein;
  SelectionScope scope = SelectionScope::kWide;
  /// The fraction of the database that may be kept for hits that are chance.
  double chance_fraction = 0.2;
  /// Keeps every protein, whatever the spectra say.
  bool keep_all = false;
};

/// What sorts the peptides when a GPU is in use.
enum class PeptideSort { kMerge, kThrust, kCpu };

/// When the peptides are scored without an index; see shortlist.h.
enum class ShortlistUse { kAuto, kAlways, kNever };
/// When only the peptides of the best anchors are scored; see anchor_search.h.
enum class AnchorUse { kAuto, kAlways, kNever };

/// What a first look at the spectra finds of the options that were not given.
enum class Learning { kOn, kCalibration, kOff };

/// How many hits of each spectrum the model of chance scores reads; see reduction.h.
inline constexpr std::size_t kChanceDepth = 10;

/// The settings of a search, checked once.
struct Settings {
  ChemistryOptions chemistry;
  DigestionOptions digestion;
  ModificationLimits modification_limits;
  /// Whether a first search looks for further modifications.
  bool discovers = false;
  DecoyOptions decoys;
  PrecursorOptions precursor;
  FragmentOptions fragment;
  ScoreOptions score;
  std::size_t top_hits = 10;
  /// The most hits that a run may write. 0 means no limit.
  std::size_t max_total_hits = 0;
  /// Whether outputs give each hit's features, and its matched fragments.
  bool reports_features = false;
  bool reports_fragments = false;
  /// Its thread count is never 0, and holds for every stage.
  SearcherOptions searcher;
  PeptideSort peptide_sort = PeptideSort::kCpu;
  ShortlistUse shortlist = ShortlistUse::kAuto;
  AnchorUse anchors = AnchorUse::kAuto;
  /// 0 means most of what is free.
  std::size_t host_memory_bytes = 0;
  Learning learning = Learning::kOff;
  /// One for each input, one for all, or none.
  std::vector<FileCalibration> calibrations{};

  [[nodiscard]] unsigned threads() const { return searcher.threads; }
  /// The hits to rank: those reported, one for the last one's gap, and the chance model's.
  [[nodiscard]] std::size_t rankedHits() const {
    return std::clamp<std::size_t>(top_hits + 1, kChanceDepth, kMaxTopHits);
  }
  /// The hits that the second stage may reorder. It must not depend on `top_hits`, so that a short
  /// list is the start of a longer one.
  [[nodiscard]] std::size_t rescoredHits() const {
    if (!score.isCalibrated()) return 0;
    return precursor.allowsShifts() ? 128 : 64;
  }
  /// Only the calibrated score tells a further peptide from chance, and only at high resolution.
  [[nodiscard]] bool hasRounds() const {
    return precursor.searchesRemainders() && score.isCalibrated() &&
           resolvesIsotopes(fragment.tolerance);
  }
  /// The hits to search for.
  [[nodiscard]] std::size_t depth() const { return std::max(rankedHits(), rescoredHits()); }
};

inline constexpr EnumNames<Specificity, 3> kSpecificities{{"none", "semi", "full"}};
inline constexpr EnumNames<DecoyMode, 3> kDecoyModes{{"auto", "generate", "off"}};
inline constexpr EnumNames<PrecursorMode, 4> kPrecursorModes{
    {"closed", "open", "off", "isolation"}};
inline constexpr EnumNames<ScoreType, 4> kScoreTypes{
    {"calibrated", "weighted", "count", "gaussian"}};
inline constexpr EnumNames<PeptideSort, 3> kPeptideSorts{{"merge", "thrust", "cpu"}};
inline constexpr EnumNames<ShortlistUse, 3> kShortlistUses{{"auto", "always", "never"}};
inline constexpr EnumNames<Learning, 3> kLearnings{{"on", "calibration", "off"}};
inline constexpr EnumNames<Resolution, 3> kResolutions{{"stated", "low", "high"}};
inline constexpr EnumNames<AnchorUse, 3> kAnchorUses{{"auto", "always", "never"}};
inline constexpr EnumNames<EntryLevel, 2> kEntryLevels{{"protein", "peptide"}};
inline constexpr EnumNames<SelectionScope, 2> kSelectionScopes{{"wide", "search"}};
inline constexpr EnumNames<MetabolicLabel, 2> kMetabolicLabels{{"none", "15N"}};
inline constexpr EnumNames<IonType, 6> kIonTypes{{"a", "b", "c", "x", "y", "z"}};

}  // namespace prefilter
