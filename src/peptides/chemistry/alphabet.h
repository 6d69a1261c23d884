#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "kernels/shared/row_rule.h"
#include "kernels/shared/site_choices.h"
#include "peptides/chemistry/chemistry.h"

namespace prefilter {

/// The symbols of one search, and which of them may stand at each site of a peptide.
///
/// I, L and J share their symbols, since no spectrum of b and y ions tells them apart, unless a
/// modification singles one out. A site has its fixed isotope labels, at most one other fixed
/// modification, and at most one variable one; Modification::Stacking says which go together.
/// Within a channel, its labels count as fixed.
class Alphabet {
 public:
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
  /// Whether it is variable in a way that makes a peptide rarer, as a channel's label is not.
  [[nodiscard]] bool isOccasional(Symbol symbol) const {
    return is_variable_[symbol] && !is_of_channel_[symbol];
  }
  [[nodiscard]] const SymbolFlags& blocksCut() const { return blocks_cut_; }
  /// What a collision may knock off it, and the m/z of the ions that show it.
  [[nodiscard]] Mass labileMass(Symbol symbol) const { return labile_masses_[symbol]; }
  [[nodiscard]] std::span<const double> diagnosticMzs(Symbol symbol) const {
    return diagnostic_mzs_[symbol];
  }
  [[nodiscard]] bool hasLabileSymbols() const { return labile_masses_ != SymbolMasses{}; }
  /// The least and the most that one variable modification changes a mass by, 0 included.
  [[nodiscard]] MassRange variableShift() const { return variable_shift_; }
  [[nodiscard]] Mass water() const { return water_; }
  [[nodiscard]] bool hasMass(char residue) const { return has_mass_[letterIndex(residue)]; }

  /// As labelChannelsOf() orders them.
  [[nodiscard]] std::span<const Channel> channels() const { return channels_; }
  /// In the last channel, which is the only one of a search without labels.
  [[nodiscard]] const SiteChoices& residue(char letter) const {
    return channels_.back().residues[letterIndex(letter)];
  }

  /// Appends the sequence in OpenMS's notation. `letters` are the residues as a protein spells
  /// them.
  void spell(std::span<const Symbol> symbols, std::string_view letters, std::string& text) const;

  /// What lies on `symbols[index]` of a peptide, whose first and last symbols are its termini.
  [[nodiscard]] std::vector<const Modification*> modificationsAt(std::span<const Symbol> symbols,
                                                                 std::size_t index) const;

 private:
  class Builder;

  [[nodiscard]] Modification::Fate fateAt(std::span<const Symbol> symbols, std::size_t index) const;

  Mass water_;
  std::array<bool, kLetters> has_mass_{};
  SymbolMasses masses_{};
  std::array<char, std::tuple_size_v<SymbolMasses>> letters_{};
  SymbolFlags is_variable_{};
  SymbolFlags is_of_channel_{};
  SymbolFlags blocks_cut_{};
  SymbolMasses labile_masses_{};
  std::vector<std::vector<double>> diagnostic_mzs_;
  MassRange variable_shift_;
  std::vector<std::string> labels_;
  std::vector<std::vector<Modification>> stacks_;
  /// Of the residue beside a terminus, if that costs it a fixed modification.
  std::vector<Modification::Fate> fates_;
  std::vector<Channel> channels_;
};

}  // namespace prefilter
