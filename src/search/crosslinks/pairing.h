#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "search/crosslinks/fragment_evidence.h"
#include "search/crosslinks/link_match.h"
#include "search/crosslinks/link_scorer.h"
#include "search/crosslinks/linkable_peptides.h"
#include "search/crosslinks/quick_scorer.h"
#include "search/settings.h"

namespace prefilter {

/// From the peptides that the engine picked for a spectrum to its best explanations. Each of them
/// is tried alone, and as one half of a pair whose other half has the rest of the precursor's
/// mass. It holds scratch memory, so each thread needs its own.
class Pairing {
 public:
  Pairing(const LinkablePeptides& peptides, const Settings& settings,
          const CrosslinkOptions& options);

  /// Best first, and one for each sequence or pair of sequences.
  std::vector<LinkMatch> explain(const PreparedSpectrum& spectrum,
                                 std::span<const Peptide> first_peptides);

  /// The peaks of a spectrum that a cross-link explains.
  std::vector<LinkIon> ionsOf(const PreparedSpectrum& spectrum, const LinkMatch& match);

 private:
  using Origin = LinkablePeptides::Origin;

  /// One way to read the precursor.
  struct Precursor {
    int charge;
    int isotope_error;
    double daltons;
    double tolerance;

    [[nodiscard]] MassRange rangeLess(double taken) const {
      return {toMass(daltons - taken - tolerance), toMass(daltons - taken + tolerance)};
    }
  };

  /// A first peptide with a guess at all else but its partner.
  struct Lead {
    float score;
    std::uint32_t first;
    std::uint32_t precursor;
    double own_mono_link;
    double partners_mono_link;
  };

  struct Pair {
    float score;
    /// Ascending.
    std::array<std::uint32_t, 2> rows;
    std::uint32_t precursor;
    double mono_link;
  };

  void setSpectrum(const PreparedSpectrum& spectrum);
  void trySingles(const Peptide& peptide);
  void listLeads(std::span<const Peptide> first_peptides);
  /// Returns the work, in partners without a mono-link.
  std::size_t tryPartners(const Lead& lead, const Peptide& first);
  void keepBestPairs();
  void add(std::optional<LinkMatch> scored, const Precursor& precursor);
  /// Adds what the scorer does not know of: the precursor, the proteins and the size of the search.
  /// `added` is the mass beside the peptides', and `prior` that of the way in which it is attached.
  void complete(LinkMatch& match, const Precursor& precursor, double added, float prior);
  /// Reads a cross-link's peptides as two that only stick together, and keeps that if it is `best`.
  void tryNonCovalent(const LinkMatch& link, std::optional<LinkMatch>& best);
  /// That reading weighs the same and shares half of the ions, and no decoy stands for this
  /// mistake. So a first cross-link is no surer than its lead over it, and loses its rank if it has
  /// none.
  void doubtIfNonCovalent(std::vector<LinkMatch>& best);
  /// Nothing if no protein has both peptides whose origins are listed.
  [[nodiscard]] std::optional<float> sharedFamilyPrior() const;
  /// Neighbours in a protein weigh as much as their uncut peptide with a mono-link, or with nothing
  /// if the linker only takes out water. That peptide may lie outside the search space, and no
  /// decoy stands for this mistake, so such a pair scores no more than 0 unless its ions show the
  /// cut.
  void doubtIfUncut(LinkMatch& match);
  [[nodiscard]] bool haveSameSequences(const LinkMatch& one, const LinkMatch& other) const;
  [[nodiscard]] std::vector<LinkMatch> ranked();

  const LinkablePeptides& peptides_;
  const Settings& settings_;
  const CrosslinkOptions& options_;
  FragmentEvidence evidence_;
  QuickScorer quick_;
  LinkScorer exact_;
  std::vector<Attachment> attachments_;
  std::vector<Precursor> precursors_;
  std::vector<Lead> leads_;
  std::vector<Pair> pairs_;
  /// What a pair must beat to be among the best so far.
  float threshold_ = 0;
  std::vector<LinkMatch> matches_;
  std::vector<Origin> origins_of_a_;
  std::vector<Origin> origins_of_b_;
};

}  // namespace prefilter
