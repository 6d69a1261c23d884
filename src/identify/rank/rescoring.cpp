#include "identify/rank/rescoring.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <optional>
#include <vector>

#include "base/parallel.h"
#include "identify/rank/match_scorer.h"

namespace prefilter {
namespace {

// These ranks lie below the right peptide and its near relatives, and still in the tail.
constexpr std::size_t kFirstWrongRank = 6;
constexpr std::size_t kLastWrongRank = 20;

class Rescorer {
 public:
  Rescorer(const SearchSpace& space, const SearchMethod& method)
      : settings_(method.settings), scorer_(space, method) {}

  void rescore(const PreparedSpectrum& spectrum, HitList& hits, const PeptideTable& peptides) {
    const std::size_t rescored = std::min(hits.size(), settings_.rescoredHits());
    // The peptides lie all over a large table, so all are asked for before the first is needed.
    for (const Hit hit : hits) {
      __builtin_prefetch(&peptides.symbol_offsets[hit.row]);
      __builtin_prefetch(&peptides.masses[hit.row]);
    }
    for (const Hit hit : hits)
      __builtin_prefetch(&peptides.symbols[peptides.symbol_offsets[hit.row]]);

    scorer_.setSpectrum(spectrum);
    scored_.clear();
    for (const Hit hit : hits) scored_.push_back({scorer_.score(peptides[hit.row]), hit.row});
    // As in the engines, the lower row wins a tie.
    std::ranges::sort(std::span(scored_).first(rescored), [](Scored a, Scored b) {
      return a.score != b.score ? a.score > b.score : a.row < b.row;
    });
    scores_.resize(scored_.size());
    std::ranges::transform(scored_, scores_.begin(), &Scored::score);
    // The rest keep the engine's order, so none may score more than the hit before it.
    for (std::size_t i = rescored; i < scores_.size(); ++i)
      scores_[i] = std::min(scores_[i], scores_[i - 1]);

    const double scale = matchModelFor(settings_).chance_scale;
    const double level = chanceLevel(scores_, scale);
    HitList ranked(std::min(hits.size(), settings_.rankedHits()));
    for (std::size_t i = 0; i < ranked.size(); ++i) {
      const double calibrated = (scores_[i] - level) / scale / std::numbers::ln10;
      ranked[i] = {scored_[i].row,
                   static_cast<std::int32_t>(std::lround(calibrated / Scoring::kCalibratedUnit))};
    }
    hits = std::move(ranked);
  }

 private:
  struct Scored {
    float score;
    std::uint32_t row;
  };

  const Settings& settings_;
  MatchScorer scorer_;
  std::vector<Scored> scored_;
  std::vector<float> scores_;
};

}  // namespace

double chanceLevel(std::span<const float> scores, double chance_scale) {
  // In an exponential tail, rank r lies ln(r) scales below the level. A rank that a small window
  // leaves empty counts as a peptide with nothing for or against it.
  double sum = 0;
  for (std::size_t rank = kFirstWrongRank; rank <= kLastWrongRank; ++rank) {
    sum += (rank <= scores.size() ? scores[rank - 1] : 0) + chance_scale * std::log(rank);
  }
  return sum / (kLastWrongRank - kFirstWrongRank + 1);
}

void rescore(std::span<const PreparedSpectrum> spectra, Candidates& candidates,
             const SearchSpace& space, const SearchMethod& method) {
  std::vector<std::optional<Rescorer>> rescorers(method.threads());
  parallelFor(spectra.size(), method.threads(), [&](std::size_t i, unsigned worker) {
    if (candidates.lists[i].empty()) return;
    std::optional<Rescorer>& own = rescorers[worker];
    (own ? *own : own.emplace(space, method))
        .rescore(spectra[i], candidates.lists[i], *candidates.peptides);
  });
}

}  // namespace prefilter
