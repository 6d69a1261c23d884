#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "candidates/decoys.h"
#include "candidates/digester.h"
#include "candidates/form_generator.h"
#include "candidates/fragment_options.h"
#include "openms/chemistry_loader.h"
#include "options/enum_names.h"
#include "prefilter/search.h"
#include "reduction/chance_model.h"
#include "reduction/selection_options.h"
#include "spectra/precursor_windows.h"
#include "spectra/scoring.h"

namespace prefilter {

/// What sorts the peptides when a GPU is in use.
enum class PeptideSort { kMerge, kThrust, kCpu };

/// When only the best-scoring peptides are built; see shortlist.h.
enum class ShortlistUse { kAuto, kAlways, kNever };

/// The settings of a search, checked once. Each stage receives only its own part.
struct SearchOptions {
  ChemistryOptions chemistry;
  DigestionOptions digestion;
  FormLimits form_limits;
  DecoyOptions decoys;
  PrecursorOptions precursor;
  FragmentOptions fragment;
  ScoreOptions score;
  std::size_t top_hits = 10;
  /// The most hits that a run may write. 0 means no limit.
  std::size_t max_total_hits = 0;
  /// Its thread count is never 0, and holds for every stage.
  SearcherOptions searcher;
  PeptideSort peptide_sort = PeptideSort::kMerge;
  ShortlistUse shortlist = ShortlistUse::kAuto;
  /// 0 means most of what is free.
  std::size_t host_memory_bytes = 0;

  [[nodiscard]] unsigned threads() const { return searcher.threads; }
  /// The hits to search for: those reported, one for the last one's gap, and the chance model's.
  [[nodiscard]] std::size_t depth() const {
    return std::clamp<std::size_t>(top_hits + 1, ChanceModel::kDepth, kMaxTopHits);
  }
};

inline constexpr EnumNames<Specificity, 3> kSpecificities{{"none", "semi", "full"}};
inline constexpr EnumNames<DecoyMode, 3> kDecoyModes{{"auto", "generate", "off"}};
inline constexpr EnumNames<PrecursorMode, 4> kPrecursorModes{
    {"closed", "open", "off", "isolation"}};
inline constexpr EnumNames<ScoreType, 3> kScoreTypes{{"weighted", "count", "gaussian"}};
inline constexpr EnumNames<PeptideSort, 3> kPeptideSorts{{"merge", "thrust", "cpu"}};
inline constexpr EnumNames<ShortlistUse, 3> kShortlistUses{{"auto", "always", "never"}};
inline constexpr EnumNames<EntryLevel, 2> kEntryLevels{{"protein", "peptide"}};
inline constexpr EnumNames<IonType, 6> kIonTypes{{"a", "b", "c", "x", "y", "z"}};

}  // namespace prefilter
