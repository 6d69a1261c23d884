#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "search/crosslinks/fragment_evidence.h"
#include "search/crosslinks/link_match.h"
#include "search/crosslinks/linkable_peptides.h"

namespace prefilter {

/// An ion that explains a peak.
struct LinkIon {
  WeightedPeak peak;
  bool is_of_b = false;
  IonType type = IonType::kY;
  /// 0 for the whole peptide with a stub.
  std::size_t residues = 0;
  IonLoad load = IonLoad::kPlain;
};

/// What linkers leave on a peptide that is not linked to another.
struct Attachment {
  double daltons = 0;
  /// Whether it spans two sites, or lies on one.
  bool is_loop = false;
  int linkers = 0;
};

/// The exact score. It puts the linker on the best sites, and counts each peak once. It holds
/// scratch memory, so each thread needs its own.
class LinkScorer {
 public:
  LinkScorer(const LinkablePeptides& peptides, const FragmentEvidence& evidence)
      : peptides_(peptides), evidence_(evidence) {}

  /// Each gives nothing if the peptides lack the sites. `total` and the peptides' scores are then
  /// natural logarithms with the priors of the peptides and sites, but of nothing else.
  /// A `mono_link` of 0 means none.
  std::optional<LinkMatch> scorePair(std::uint32_t first, std::uint32_t second, double mono_link);
  std::optional<LinkMatch> scoreSingle(std::uint32_t row, LinkKind kind, double mono_link);
  std::optional<LinkMatch> scoreNonCovalent(std::array<std::uint32_t, 2> rows,
                                            std::array<Attachment, 2> attachments);

  /// The evidence that the linker broke off a peptide of this mass, whatever its sequence.
  [[nodiscard]] float stubEvidence(double peptide_daltons) const;

  /// Of a pair whose peptides are neighbours in a protein: the evidence of the ions that it has and
  /// the uncut peptide has not. They are those of the bonds between the two sites.
  [[nodiscard]] float evidenceOfCut(const LinkMatch& match, bool a_is_earlier);

  [[nodiscard]] std::vector<LinkIon> ionsOf(const LinkMatch& match);

 private:
  using PeakSet = std::bitset<FragmentEvidence::kMostPeaks>;

  /// What is to be put on a peptide.
  struct Load {
    /// The end that holds the partner, or the first end of a loop.
    std::optional<LinkerEnd> end{};
    bool is_loop = false;
    /// What that link adds, with any partner.
    double link = 0;
    double mono_link = 0;

    [[nodiscard]] bool hasMonoLink() const { return mono_link != 0; }
  };

  struct Site {
    std::uint8_t residue;
    float prior;
  };

  /// The peptide on its best sites, given that some peaks are taken.
  std::optional<LinkedPeptide> place(std::uint32_t row, const Load& load, const PeakSet& taken);
  void setPeptide(std::uint32_t row);
  void listSites(std::uint32_t row, LinkerEnd end, std::vector<Site>& sites) const;
  /// Lists those for the link, and those for its loop's other end or for the mono-link.
  void chooseSites(std::uint32_t row, const Load& load);
  [[nodiscard]] float sumWithSites(const Load& load, Site link, Site other) const;
  [[nodiscard]] float bondEvidence(std::size_t bond, const Load& load, bool link_is_before,
                                   bool mono_is_before, const PeakSet& taken) const;
  /// Sums the evidence over the bonds, as if the link and the mono-link lay before or after all.
  void sumBonds(const Load& load, bool link_is_before, bool mono_is_before, const PeakSet& taken);
  /// Calls `visit(found, series, ion_load)` for each ion of a bond.
  template <typename Visit>
  void forEachIon(std::size_t bond, const Load& load, bool link_is_before, bool mono_is_before,
                  Visit visit) const;
  /// Adds the evidence of the peptide's ions to its score, and takes their peaks.
  void count(LinkedPeptide& peptide, const Load& load, PeakSet& taken,
             std::vector<LinkIon>* ions = nullptr);
  std::optional<LinkMatch> scoreArrangement(LinkKind kind, std::array<std::uint32_t, 2> rows,
                                            std::array<Load, 2> loads);
  [[nodiscard]] Load loadOf(std::uint32_t partner, LinkerEnd end, double own_mono_link,
                            double partners_mono_link) const;
  [[nodiscard]] Load loadIn(const LinkMatch& match, bool is_b) const;

  const LinkablePeptides& peptides_;
  const FragmentEvidence& evidence_;
  /// For each bond the mass of the residues before it, and last that of all.
  std::vector<double> daltons_before_;
  std::vector<Site> link_sites_;
  std::vector<Site> other_sites_;
  /// By whether the link, and the mono-link, lie before the bonds: the sums up to each bond.
  std::array<std::array<std::vector<float>, 2>, 2> sums_;
};

}  // namespace prefilter
