#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "kernels/shared/row_rule.h"
#include "peptides/chemistry.h"

namespace prefilter {

/// The symbols of one search, and which of them may stand at each site of a peptide.
///
/// I, L and J share their symbols, since no spectrum of b and y ions tells them apart, unless a
/// modification singles one out. A site has its fixed isotope labels, at most one other fixed
/// modification, and at most one variable one; Modification::Stacking says which go together.
class Alphabet {
 public:
  struct Choices {
    /// With the fixed modification, if there is one.
    Symbol standard = 0;
    std::vector<Symbol> variable;

    bool operator==(const Choices&) const = default;
  };

  /// Throws InvalidOption if fixed modifications compete for a site, or there are too many.
  Alphabet(const Chemistry& chemistry, const Warn& warn);

  [[nodiscard]] Mass mass(Symbol symbol) const { return masses_[symbol]; }
  [[nodiscard]] const SymbolMasses& masses() const { return masses_; }
  /// The residue, with L for I and J too, or kChainEnd for a terminus.
  [[nodiscard]] char letter(Symbol symbol) const { return letters_[symbol]; }
  /// As in Modification. Empty for an unmodified symbol.
  [[nodiscard]] std::string_view label(Symbol symbol) const { return labels_[symbol]; }
  [[nodiscard]] bool isModified(Symbol symbol) const { return !labels_[symbol].empty(); }
  /// Whether it has no modification but isotope labels, and so reacts as if it had none.
  [[nodiscard]] bool isReactive(Symbol symbol) const;
  /// Whether a variable modification put it there.
  [[nodiscard]] bool isVariable(Symbol symbol) const { return is_variable_[symbol]; }
  /// The least and the most that one variable modification changes a mass by, 0 included.
  [[nodiscard]] MassRange variableShift() const { return variable_shift_; }
  [[nodiscard]] Mass water() const { return water_; }
  [[nodiscard]] bool hasMass(char residue) const { return has_mass_[letterIndex(residue)]; }

  [[nodiscard]] const Choices& residue(char letter) const { return residues_[letterIndex(letter)]; }
  [[nodiscard]] const Choices& nTerminus(char first, bool of_protein) const {
    return n_termini_[of_protein ? 1 : 0][letterIndex(first)];
  }
  [[nodiscard]] const Choices& cTerminus(char last, bool of_protein) const {
    return c_termini_[of_protein ? 1 : 0][letterIndex(last)];
  }

  /// Appends the sequence in OpenMS's notation. `letters` are the residues as a protein spells
  /// them.
  void spell(std::span<const Symbol> symbols, std::string_view letters, std::string& text) const;

  /// What lies on `symbols[index]` of a peptide, whose first and last symbols are its termini.
  [[nodiscard]] std::vector<const Modification*> modificationsAt(std::span<const Symbol> symbols,
                                                                 std::size_t index) const;

 private:
  using ChoicesByLetter = std::array<Choices, kLetters>;
  class Builder;

  [[nodiscard]] Modification::Fate fateAt(std::span<const Symbol> symbols, std::size_t index) const;

  Mass water_;
  std::array<bool, kLetters> has_mass_{};
  SymbolMasses masses_{};
  std::array<char, std::tuple_size_v<SymbolMasses>> letters_{};
  std::array<bool, std::tuple_size_v<SymbolMasses>> is_variable_{};
  MassRange variable_shift_;
  std::vector<std::string> labels_;
  std::vector<std::vector<Modification>> stacks_;
  /// Of the residue beside a terminus, if that costs it a fixed modification.
  std::vector<Modification::Fate> fates_;
  ChoicesByLetter residues_;
  std::array<ChoicesByLetter, 2> n_termini_;
  std::array<ChoicesByLetter, 2> c_termini_;
};

}  // namespace prefilter
