// What the search knows of chemistry, as plain tables. OpenMS fills them once, before any thread
// starts, because its own databases take a global lock for each look-up.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/mass.h"
#include "base/text.h"
#include "kernels/shared/protease.h"

namespace prefilter {

/// z is the radical z+1 ion that ETD gives.
enum class IonType { kA, kB, kC, kX, kY, kZ };
inline constexpr std::size_t kIonTypeCount = 6;

constexpr bool holdsNTerminus(IonType type) { return type <= IonType::kC; }
constexpr bool comesFromElectrons(IonType type) {
  return type == IonType::kC || type == IonType::kZ;
}

struct Modification {
  enum class Site { kResidue, kNTerminus, kCTerminus };
  /// What it does to the fixed modifications of its site.
  enum class Stacking {
    /// It needs the site for itself, but for isotope labels.
    kExclusive,
    /// An isotope label adds to whatever is there.
    kLabel,
    /// A variable mass adds to the fixed modification, as in Comet.
    kMass,
    /// As kExclusive, but its mass includes the label, as in "Label:13C(6)+GG".
    kWithOwnLabel,
  };
  /// What a terminal modification does to the residue that it names. One that is rebuilt loses its
  /// fixed modification, and one that is removed its fixed labels too.
  enum class Fate { kKept, kRebuilt, kRemoved };
  static constexpr char kAnyResidue = 'X';

  /// As on the command line: "Oxidation (M)".
  std::string name;
  /// As OpenMS writes it into a sequence: "(Oxidation)" or "[+8.014199]", after a dot at a
  /// terminus.
  std::string label;
  Site site = Site::kResidue;
  char residue = kAnyResidue;
  bool needs_protein_terminus = false;
  bool fixed = false;
  Mass delta = 0;
  /// UniMod's, as in "Oxidation" and 35. Empty and 0 for a bare mass.
  std::string title{};
  int accession = 0;
  Stacking stacking = Stacking::kExclusive;
  Fate fate_of_residue = Fate::kKept;
  /// If it is variable, the enzyme does not cut at its residue.
  bool blocks_cut = false;
  /// The fragments of a collision may have lost it, and it may show as one of these ions.
  bool is_labile = false;
  std::vector<double> diagnostic_mzs{};
  /// The declared label channels that have it, from 0. It is then in no other, and not `fixed`.
  std::vector<std::size_t> channels{};

  [[nodiscard]] bool isLabel() const { return stacking == Stacking::kLabel; }
  /// Whether it is fixed, in all channels or in its own.
  [[nodiscard]] bool isOnEverySite() const { return fixed || !channels.empty(); }
};

/// Of the modifications on one site.
inline Mass massOf(const std::vector<const Modification*>& stack) {
  Mass sum = 0;
  for (const Modification* const one : stack) sum += one->delta;
  return sum;
}

/// With enough decimals that OpenMS takes it for no other modification.
inline std::string signedMass(Mass delta) {
  return concat(delta < 0 ? "" : "+", withDecimals(toDaltons(delta), 6));
}

inline std::string massLabel(Modification::Site site, Mass delta) {
  return concat(site == Modification::Site::kResidue ? "[" : ".[", signedMass(delta), ']');
}

enum class MetabolicLabel { kNone, kNitrogen15 };

/// The names that a Chemistry is made from.
struct ChemistryOptions {
  std::string enzyme = "Trypsin";
  /// UniMod names, such as "Oxidation (M)".
  std::vector<std::string> fixed_modifications;
  std::vector<std::string> variable_modifications;
  /// Such as "+114.042930 (K)".
  std::vector<std::string> fixed_masses{};
  std::vector<std::string> variable_masses{};
  MetabolicLabel metabolic_label = MetabolicLabel::kNone;
  /// A regular expression. Unless it is empty, it stands in place of `enzyme`.
  std::string enzyme_rule{};
  /// Each is "none", or names and masses that are joined by ';'.
  std::vector<std::string> channels{};
  /// Names and masses of declared modifications, and "auto" for those that are known to be so.
  std::vector<std::string> labile{"auto"};
  std::vector<std::string> blocking{"auto"};
  /// Of every labile modification, beside its known ones.
  std::vector<double> diagnostic_mzs{};
  bool has_linker = false;
};

struct Chemistry {
  /// Within a chain, so without water. 0 for a letter of unknown mass.
  std::array<Mass, kLetters> residue_masses{};
  Mass water = 0;
  /// What a neutral fragment of each IonType weighs beyond its residues.
  std::array<Mass, kIonTypeCount> ion_offsets{};
  std::vector<Modification> modifications;
  CleavageRule cleavage;
  std::size_t declared_channels = 0;
  /// A linker takes its amines before a reagent can, so any of a protein's may lack the reagent.
  bool has_linker = false;
};

}  // namespace prefilter
