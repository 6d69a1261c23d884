#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "kernels/shared/ion_scorer.h"
#include "peptides/peptide_table.h"
#include "peptides/search_space.h"
#include "search/method.h"
#include "search/score/hypotheses.h"
#include "search/score/peak_table.h"

namespace prefilter {

/// The model for a search's fragment tolerance.
const MatchModel& matchModelFor(const Settings& settings);

MatchRule matchRuleOf(const Alphabet& alphabet, const Settings& settings);
SeriesList seriesFor(Activation activation, const SearchSpace& space, const Settings& settings);

/// The best way in which a peptide explains a spectrum.
struct Explanation {
  float score = 0;
  /// The part of the score that does not come from the cues.
  float prior = 0;
  CueValues cues{};
  PrecursorFit precursor;
  /// As in Match.
  double shift = 0;
  /// None if no ion has the shift: it fell off, or the precursor is another peptide's.
  std::optional<std::size_t> site{};
  float site_probability = 0;
};

/// The second stage's score on the host: that of a peptide's best hypothesis. It holds scratch
/// memory, so each thread needs its own.
class MatchScorer {
 public:
  MatchScorer(const SearchSpace& space, const SearchMethod& method);

  /// It must outlive the calls that follow.
  void setSpectrum(const PreparedSpectrum& spectrum);

  float score(const Peptide& peptide);
  /// The same score with its reasons, which take longer.
  Explanation explain(const Peptide& peptide);

  /// For each residue, how probable the ions alone make it that `shift` lies there, and last that
  /// it fell off.
  std::vector<float> siteProbabilities(const Peptide& peptide, double shift);
  /// Whether the ions show `shift` itself, and not a mass that is an isotope error away from it.
  bool showsExactShift(const Peptide& peptide, double shift, std::span<const int> isotope_errors);

 private:
  /// Valid until the next call.
  IonScorer<PeakTable> ionsOf(const Peptide& peptide);

  const SearchSpace& space_;
  const SearchMethod& method_;
  MatchRule rule_;
  HypothesisLister lister_;

  const PreparedSpectrum* spectrum_ = nullptr;
  PeakTable peaks_;
  SeriesList series_;
  std::vector<BondNote> bonds_;
  std::vector<IonWithPeak> ions_;
};

}  // namespace prefilter
