// What the search knows of chemistry, as plain tables. OpenMS fills them once, before any thread
// starts, because its own databases take a global lock for each look-up.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <string>
#include <vector>

#include "base/mass.h"

namespace prefilter {

/// Residues are the letters A to Z.
inline constexpr std::size_t kLetters = 26;
/// Ends a chain: a stop codon in the database, or the gap between two proteins.
inline constexpr char kChainEnd = '*';

constexpr std::size_t letterIndex(char residue) { return static_cast<std::size_t>(residue - 'A'); }

/// z is the radical z+1 ion that ETD gives.
enum class IonType { kA, kB, kC, kX, kY, kZ };
inline constexpr std::size_t kIonTypeCount = 6;

constexpr bool holdsNTerminus(IonType type) { return type <= IonType::kC; }

struct Modification {
  enum class Site { kResidue, kNTerminus, kCTerminus };
  static constexpr char kAnyResidue = 'X';

  /// As on the command line: "Oxidation (M)".
  std::string name;
  /// As OpenMS writes it into a sequence: "(Oxidation)", or ".(Acetyl)" at a terminus.
  std::string label;
  Site site = Site::kResidue;
  char residue = kAnyResidue;
  bool needs_protein_terminus = false;
  bool fixed = false;
  Mass delta = 0;
};

/// An enzyme, as the bonds that it cuts. Two residues before a bond and one after it decide.
class CleavageRule {
 public:
  void allow(char second_before, char before, char after) {
    cuts_.set(index(second_before, before, after));
  }

  /// Whether there is a cut before `*position`, which is neither the first of its chain nor past
  /// it.
  [[nodiscard]] bool cutsBefore(const char* position) const {
    return cuts_[index(position[-2], position[-1], position[0])];
  }

 private:
  static std::size_t index(char second_before, char before, char after) {
    const std::size_t first = second_before == kChainEnd ? kLetters : letterIndex(second_before);
    return (first * kLetters + letterIndex(before)) * kLetters + letterIndex(after);
  }

  std::bitset<(kLetters + 1) * kLetters * kLetters> cuts_;
};

/// The names that a Chemistry is made from.
struct ChemistryOptions {
  std::string enzyme = "Trypsin";
  /// UniMod names, such as "Oxidation (M)".
  std::vector<std::string> fixed_modifications;
  std::vector<std::string> variable_modifications;
};

struct Chemistry {
  /// Within a chain, so without water. 0 for a letter of unknown mass.
  std::array<Mass, kLetters> residue_masses{};
  Mass water = 0;
  /// What a neutral fragment of each IonType weighs beyond its residues.
  std::array<Mass, kIonTypeCount> ion_offsets{};
  std::vector<Modification> modifications;
  CleavageRule cleavage;
};

}  // namespace prefilter
