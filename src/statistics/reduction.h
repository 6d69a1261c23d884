#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "base/spool.h"
#include "matches/match.h"
#include "peptides/peptide_table.h"
#include "peptides/search_space.h"
#include "prefilter/search.h"
#include "search/settings.h"
#include "statistics/error_rates.h"

namespace prefilter {

/// Predicts how far wrong peptides rise above the rest of their lists, without seeing any label.
///
/// A hit's lead is its score less that of its spectrum's tenth hit. High chance scores fall off
/// about exponentially, so a spectrum has 9 exp(-x / scale) wrong hits with a lead of x or more.
/// The scale comes from ranks 5 to 10, which lie below the right peptide and its near relatives.
class ChanceModel {
 public:
  static std::int64_t lead(const HitList& hits, std::size_t index) {
    return scoreAt(hits, index) - scoreAt(hits, kChanceDepth - 1);
  }

  void add(const HitList& hits) {
    if (hits.empty()) return;
    ++spectra_;
    // Each gap between exponential order statistics, times its rank, has the scale as its mean.
    for (std::size_t rank = kFirstChanceRank; rank < kChanceDepth; ++rank) {
      const std::int64_t gap = scoreAt(hits, rank - 1) - scoreAt(hits, rank);
      scaled_gaps_ += static_cast<double>(gap * static_cast<std::int64_t>(rank));
    }
  }

  /// The lead that `chance_hits` wrong hits reach, in all spectra together.
  [[nodiscard]] double leadReachedBy(double chance_hits) const {
    if (scaled_gaps_ == 0) return -std::numeric_limits<double>::infinity();
    const auto spectra = static_cast<double>(spectra_);
    const double scale = scaled_gaps_ / (spectra * (kChanceDepth - kFirstChanceRank));
    return scale * std::log(spectra * (kChanceDepth - 1) / chance_hits);
  }

 private:
  static constexpr std::size_t kFirstChanceRank = 5;

  /// Past the end of a list lie peptides with no match, which rank below even a negative score.
  static std::int64_t scoreAt(const HitList& hits, std::size_t index) {
    return index < hits.size() ? hits[index].score : std::min(0, hits.back().score);
  }

  std::uint64_t spectra_ = 0;
  double scaled_gaps_ = 0;
};

/// With the decoys. A mammal's proteins and their isoforms have fewer.
inline constexpr std::size_t kResiduesOfLargeDatabase = 64'000'000;

/// A whole protein or a peptide, as a stretch of the database's residues.
struct Entry {
  Position position = 0;
  std::size_t length = 0;

  auto operator<=>(const Entry&) const = default;
};

/// The score from which a hit is kept whatever its lead: for unshifted hits, and for shifted ones.
using LeastScores = std::array<float, 2>;

inline constexpr LeastScores kNoScoreSuffices{std::numeric_limits<float>::infinity(),
                                              std::numeric_limits<float>::infinity()};

/// Scores that every accepted hit reaches. Leads alone would lose such hits, since among many
/// strains the right peptide's relatives fill its list. Without decoys, e-values decide if the
/// score has them.
LeastScores leastScoresToKeep(const FirstHits& hits, bool has_decoys, const ScoreOptions& score);

/// Decides which entries the reduced database holds. It never asks whether a hit is a target or a
/// decoy, and keeps or drops the two of a pair together, so that the next search's FDR holds.
class DatabaseReducer {
 public:
  /// What is kept is known only after the last spectrum, so the hits wait in `spool`.
  DatabaseReducer(const SearchSpace& space, const ReductionOptions& options, std::size_t top_hits,
                  Spool& spool, double chance_part = 1)
      : space_(space), options_(options), spool_(spool) {
    beginSearch(top_hits, chance_part);
  }

  /// The following hits are of another search of the same proteins, with its own chance scores.
  /// It gets `chance_part` of what may be kept for chance hits.
  void beginSearch(std::size_t top_hits, double chance_part) {
    searches_.push_back({top_hits, chance_part});
  }

  /// One list for each spectrum, searched at least kChanceDepth deep. Without the `matches` of its
  /// reported hits, only their leads count.
  void add(std::span<const HitList> lists, const PeptideTable& peptides,
           std::span<const MatchList> matches = {});

  /// The scores are those of the search's matches, and have e-values if they are calibrated.
  void keepScoresFrom(LeastScores scores, bool are_calibrated) {
    searches_.back().least_scores = scores;
    searches_.back().is_calibrated = are_calibrated;
  }

  /// In the database's order, with about `most_in_memory` of them held at a time.
  void forEachEntry(const std::function<void(Entry)>& visit,
                    std::size_t most_in_memory = 1U << 20) const;

  [[nodiscard]] EntryLevel level() const { return options_.level; }

 private:
  struct Search {
    std::size_t top_hits = 0;
    double chance_part = 1;
    ChanceModel chance{};
    LeastScores least_scores = kNoScoreSuffices;
    bool is_calibrated = false;
    std::vector<Spool::Block> occurrences{};
    std::uint64_t hits = 0;
    std::uint64_t residues_hit = 0;
  };

  /// The kept peptides, in no order, and some more than once.
  void forEachKeptPeptide(const std::function<void(Entry)>& visit) const;
  void forEachKeptProtein(const std::function<void(Entry)>& visit) const;
  [[nodiscard]] Entry wholeProtein(std::size_t protein) const;
  [[nodiscard]] double leastLead(const Search& search) const;
  [[nodiscard]] double leastScoreOfLeader(const Search& search) const;
  [[nodiscard]] Entry counterpart(Entry peptide, std::size_t protein, std::size_t partner) const;

  const SearchSpace& space_;
  ReductionOptions options_;
  Spool& spool_;
  std::vector<Search> searches_;
};

}  // namespace prefilter
