#pragma once

#include <cmath>

#include "base/mass.h"
#include "peptides/chemistry/alphabet.h"

namespace prefilter {

inline constexpr double kPhosphateDaltons = 79.966'331;

/// Whether it is S, T or Y with a phosphate, by whatever name that was declared.
inline bool isPhosphorylated(Symbol symbol, const Alphabet& alphabet) {
  const char letter = alphabet.letter(symbol);
  if (letter != 'S' && letter != 'T' && letter != 'Y') return false;
  const Mass added = alphabet.mass(symbol) - alphabet.mass(alphabet.residue(letter).standard);
  return std::abs(toDaltons(added) - kPhosphateDaltons) < 0.001;
}

/// Whether collisions often knock H3PO4 off an ion with this symbol. Tyrosine keeps its phosphate.
inline bool losesPhosphoricAcid(Symbol symbol, const Alphabet& alphabet) {
  return alphabet.letter(symbol) != 'Y' && isPhosphorylated(symbol, alphabet);
}

}  // namespace prefilter
