#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "crosslinks/fragment_evidence.h"
#include "crosslinks/linkable_peptides.h"

namespace prefilter {

/// An estimate of LinkScorer's evidence for one linked peptide, in four table look-ups a bond. It
/// can do without the partner, because an ion that holds the link weighs as much as the whole pair
/// less the residues that it lacks.
class QuickScorer {
 public:
  QuickScorer(const LinkablePeptides& peptides, Tolerance fragment_tolerance);

  void assign(const FragmentEvidence& evidence);

  /// With the link on its best site, and with the priors of that and of the peptide. Far below any
  /// other score if it has no site. `beyond` is what the linker and the partner add.
  [[nodiscard]] float score(const Peptide& peptide, LinkablePeptides::Traits traits,
                            Mass beyond) const;
  /// The same with a mono-link on another site, which takes twice as long.
  [[nodiscard]] float score(const Peptide& peptide, LinkablePeptides::Traits traits, Mass beyond,
                            Mass mono_link) const;

 private:
  /// The tables count in whole steps.
  static constexpr float kStepsPerUnit = 4;

  /// What the ions of one terminus gain, by the mass of their residues.
  struct Tables {
    std::vector<std::array<std::uint8_t, 2>> plain_and_stub;
    /// Its masses include the partner and the linker.
    std::vector<std::uint8_t> with_partner;
  };

  [[nodiscard]] std::size_t cellOf(Mass mass) const {
    return std::min(static_cast<std::size_t>(mass) >> cell_bits_, last_cell_);
  }
  void paint(const FragmentEvidence::Reading& reading, const FragmentEvidence::Series& series);
  [[nodiscard]] int stepsOfSite(const Peptide& peptide, LinkablePeptides::Traits traits,
                                std::size_t site) const;
  /// What a bond's two ions gain if the link lies before it, and if it lies after it.
  [[nodiscard]] std::array<int, 2> stepsOfBond(Mass prefix, Mass suffix, Mass beyond) const;
  [[nodiscard]] float scoreOf(int steps, const Peptide& peptide,
                              LinkablePeptides::Traits traits) const;

  const LinkablePeptides& peptides_;
  int cell_bits_;
  /// For either end of the linker: on an inner residue, and on the last of a cleaved peptide.
  std::array<int, std::tuple_size_v<SymbolMasses>> inner_site_steps_{};
  std::array<int, std::tuple_size_v<SymbolMasses>> last_site_steps_{};
  /// It stays empty, and takes every mass beyond the others.
  std::size_t last_cell_ = 0;
  Tables n_terminal_;
  Tables c_terminal_;
  float cost_per_bond_ = 0;
};

}  // namespace prefilter
