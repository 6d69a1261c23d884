#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "search/crosslinks/fragment_evidence.h"
#include "search/crosslinks/linkable_peptides.h"

namespace prefilter {

/// An estimate of LinkScorer's evidence for one linked peptide, in a few table look-ups a bond. It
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

  /// A mass in cells, with a fraction. It wraps around, so any mass has a cell without a test. Only
  /// those beyond about 8,000 Da then share theirs with lighter ones.
  using Place = std::uint32_t;
  static constexpr int kFractionBits = 14;
  static constexpr std::size_t kCells = std::size_t{1} << (32 - kFractionBits);

  /// What the ions of one terminus gain, by the mass of their residues.
  struct Tables {
    std::array<std::uint8_t, kCells> plain;
    std::array<std::uint8_t, kCells> with_stub;
    /// Its masses include the partner and the linker.
    std::array<std::uint8_t, kCells> with_partner;
  };

  [[nodiscard]] Place placeOf(Mass mass) const { return static_cast<Place>(mass >> mass_bits_); }
  void paint(const FragmentEvidence::Reading& reading, const FragmentEvidence::Series& series);
  [[nodiscard]] int stepsOfSite(const Peptide& peptide, LinkablePeptides::Traits traits,
                                std::size_t site) const;
  /// What a bond's two ions gain if the link lies before it, and if it lies after it.
  [[nodiscard]] std::array<int, 2> stepsOfBond(Place prefix, Place suffix, Place beyond) const;
  [[nodiscard]] float scoreOf(int steps, const Peptide& peptide,
                              LinkablePeptides::Traits traits) const;

  const LinkablePeptides& peptides_;
  /// The bits of a Mass that a Place leaves out.
  int mass_bits_;
  bool has_stubs_;
  std::array<Place, std::tuple_size_v<SymbolMasses>> symbol_places_{};
  /// For either end of the linker: on an inner residue, and on the last of a cleaved peptide.
  std::array<int, std::tuple_size_v<SymbolMasses>> inner_site_steps_{};
  std::array<int, std::tuple_size_v<SymbolMasses>> last_site_steps_{};
  /// By whether the ions hold the N-terminus.
  std::unique_ptr<std::array<Tables, 2>> tables_ = std::make_unique<std::array<Tables, 2>>();
  /// Those from here on are empty.
  std::size_t painted_cells_ = 0;
  float cost_per_bond_ = 0;
};

}  // namespace prefilter
