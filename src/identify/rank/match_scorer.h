#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "identify/method.h"
#include "identify/rank/match_model.h"
#include "identify/rank/peak_table.h"
#include "peptides/peptide_table.h"
#include "peptides/search_space.h"

namespace prefilter {

/// The model for a search's fragment tolerance.
const MatchModel& matchModelFor(const Settings& settings);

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

/// The second stage's score. It matches ions to peaks by their exact masses, and tries each way in
/// which the precursor's mass can come about. It holds scratch memory, so each thread needs its
/// own.
class MatchScorer {
 public:
  MatchScorer(const SearchSpace& space, const SearchMethod& method);

  /// It must outlive the calls that follow.
  void setSpectrum(const PreparedSpectrum& spectrum);

  float score(const Peptide& peptide);
  /// The same score with its reasons, which take longer.
  Explanation explain(const Peptide& peptide);

  /// For each residue, how probable the ions alone make it that `shift` lies there.
  std::vector<float> siteProbabilities(const Peptide& peptide, double shift);
  /// Whether the ions show `shift` itself, and not a mass that is an isotope error away from it.
  bool showsExactShift(const Peptide& peptide, double shift, std::span<const int> isotope_errors);

 private:
  static constexpr std::size_t kNoSite = std::numeric_limits<std::size_t>::max();

  /// Has room for the symbols of any peptide.
  template <typename T>
  using BySymbol = std::array<T, kLongestPeptide + 2>;

  struct SymbolTraits {
    double daltons;
    char letter;
    bool is_basic;
    bool is_variable;
    bool is_phosphorylated;
  };

  struct Series {
    double offset;
    Terminus terminus;
    /// Electrons break a backbone nearly anywhere, where collisions prefer some residues.
    bool has_preferences;
  };

  /// An ion that has a peak. Bond i lies before residue i.
  struct Ion {
    PeakTable::Found found;
    float worth;
    std::uint8_t series;
    std::uint8_t bond;
    bool is_shifted;
  };

  /// One way to explain the precursor, with the shift on its best site.
  struct Hypothesis {
    double shift = 0;
    int isotope_error = 0;
    /// Whether it is the fit that the precursor windows give.
    bool is_in_window = false;
    /// The logarithm of the odds against an exact precursor, before any ion is seen.
    float prior = 0;
    std::size_t site = kNoSite;
  };

  void setPeptide(const Peptide& peptide);
  void matchIons(double shift);
  void addIfMatched(std::size_t series, std::size_t bond, double mz, bool is_shifted);
  /// Whether the ion has a residue that can lose phosphoric acid.
  [[nodiscard]] bool holdsLabilePhosphate(Terminus terminus, std::size_t bond) const;
  /// Calls `visit(fit, hypothesis)` with `ions_` and `site_scores_` set for it.
  template <typename Visit>
  void forEachHypothesis(Mass peptide, Visit visit);
  template <typename Visit>
  void forEachHypothesisOf(const PrecursorFit& fit, Visit visit);
  template <typename Visit>
  void forEachCommonShift(const PrecursorFit& fit, double tolerance, Visit visit);
  /// Adds the ions' worth to the priors in `site_scores_`, and takes the best site. Returns how
  /// much more the ions are worth with it than without any shift.
  float place(Hypothesis& hypothesis);
  /// The same with no prior for any site.
  float placeAnywhere(Hypothesis& hypothesis);
  [[nodiscard]] bool isPresent(const Ion& ion, std::size_t site) const;
  [[nodiscard]] int missedCleavages(const Peptide& peptide) const;
  [[nodiscard]] bool isFullySpecific(const Peptide& peptide) const;

  template <typename Sum>
  void addIonCues(const Ion& ion, Sum& sum) const;
  template <typename Sum>
  void addCues(std::size_t site, int charge, Sum& sum);

  const SearchSpace& space_;
  const SearchMethod& method_;
  const CueValues& weights_;
  PeakTable peaks_;
  bool enzyme_tells_leucines_;
  const PreparedSpectrum* spectrum_ = nullptr;
  std::array<SymbolTraits, std::tuple_size_v<SymbolMasses>> traits_{};
  std::vector<Series> series_;

  std::span<const Symbol> symbols_;
  std::size_t length_ = 0;
  /// With kChainEnd before and after them, as the symbols have termini.
  BySymbol<char> letters_{};
  /// Before each bond, and at the end those of the whole peptide.
  BySymbol<double> daltons_before_{};
  BySymbol<int> basic_before_{};
  int missed_cleavages_ = 0;
  int variable_modifications_ = 0;
  int phosphates_ = 0;
  float peptide_prior_ = 0;
  /// The unshifted ones come first.
  std::vector<Ion> ions_;
  std::size_t unshifted_ions_ = 0;
  std::vector<float> site_scores_;
  BySymbol<float> bond_gains_{};
  /// For each bond, a bit for each series that has an ion there.
  BySymbol<std::uint16_t> series_at_bond_{};
};

}  // namespace prefilter
