#include "peptides/alphabet.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

namespace prefilter {
namespace {

using Site = Modification::Site;

constexpr std::string_view kLeucines = "IJL";

bool fits(const Modification& modification, Site site, char letter, bool of_protein) {
  return modification.site == site && (of_protein || !modification.needs_protein_terminus) &&
         (modification.residue == letter || modification.residue == Modification::kAnyResidue);
}

/// Of two fixed modifications for one site, the one with the narrower rule stands.
int narrowness(const Modification& modification) {
  return (modification.needs_protein_terminus ? 2 : 0) +
         (modification.residue == Modification::kAnyResidue ? 0 : 1);
}

}  // namespace

class Alphabet::Builder {
 public:
  Builder(const Chemistry& chemistry, Alphabet& alphabet)
      : chemistry_(chemistry), alphabet_(alphabet), modifications_(chemistry.modifications) {
    // Symbols order the rows, so they must not depend on the order of the user's list.
    std::ranges::sort(modifications_, {}, &Modification::name);
    merge_leucines_ = std::ranges::none_of(modifications_, [](const Modification& modification) {
      return kLeucines.find(modification.residue) != std::string_view::npos;
    });
  }

  Choices choicesAt(Site site, char letter, bool of_protein) {
    if (merge_leucines_ && kLeucines.find(letter) != std::string_view::npos) letter = 'L';
    const Modification* const fixed = fixedAt(site, letter, of_protein);
    Choices choices{.standard = symbolOf(site, letter, fixed), .variable = {}};
    for (const Modification& variable : modifications_) {
      if (variable.fixed || !fits(variable, site, letter, of_protein)) continue;
      if (fixed != nullptr && (fixed->needs_protein_terminus || !variable.needs_protein_terminus)) {
        continue;
      }
      placed_.insert(&variable);
      const Symbol symbol = symbolOf(site, letter, &variable);
      if (symbol != choices.standard && std::ranges::count(choices.variable, symbol) == 0) {
        choices.variable.push_back(symbol);
        alphabet_.is_variable_[symbol] = true;
        const Mass shift = alphabet_.mass(symbol) - alphabet_.mass(choices.standard);
        MassRange& shifts = alphabet_.variable_shift_;
        shifts = {std::min(shifts.low, shift), std::max(shifts.high, shift)};
      }
    }
    return choices;
  }

  void warnOfUnplaced(const Warn& warn) const {
    for (const Modification& modification : modifications_) {
      if (modification.fixed || placed_.contains(&modification)) continue;
      warn("the variable modification '" + modification.name +
           "' is never tried, because a fixed one takes its site; make both variable to try both");
    }
  }

 private:
  [[nodiscard]] const Modification* fixedAt(Site site, char letter, bool of_protein) const {
    const Modification* chosen = nullptr;
    for (const Modification& fixed : modifications_) {
      if (!fixed.fixed || !fits(fixed, site, letter, of_protein)) continue;
      if (chosen != nullptr && narrowness(*chosen) == narrowness(fixed)) {
        throw InvalidOption("-modifications:fixed has both '" + chosen->name + "' and '" +
                            fixed.name + "', which need the same site");
      }
      if (chosen == nullptr || narrowness(fixed) > narrowness(*chosen)) chosen = &fixed;
    }
    return chosen;
  }

  /// Sites that read and weigh the same share a symbol, whichever rule put them there.
  Symbol symbolOf(Site site, char letter, const Modification* modification) {
    const bool is_residue = site == Site::kResidue;
    const std::string label = modification != nullptr ? modification->label : "";
    const auto [entry, is_new] = symbols_.try_emplace({is_residue ? letter : kChainEnd, label},
                                                      static_cast<Symbol>(symbols_.size()));
    if (!is_new) return entry->second;

    if (symbols_.size() - 1 > std::numeric_limits<Symbol>::max()) {
      throw InvalidOption("-modifications:variable lists too many modifications; about 220 fit");
    }
    const Mass mass = (is_residue ? chemistry_.residue_masses[letterIndex(letter)] : 0) +
                      (modification != nullptr ? modification->delta : 0);
    if (is_residue && modification != nullptr && mass < 0) {
      throw InvalidOption("the modification '" + modification->name + "' leaves no residue");
    }
    alphabet_.masses_[entry->second] = mass;
    alphabet_.letters_[entry->second] = entry->first.first;
    alphabet_.labels_.push_back(label);
    return entry->second;
  }

  const Chemistry& chemistry_;
  Alphabet& alphabet_;
  std::vector<Modification> modifications_;
  bool merge_leucines_ = true;
  std::map<std::pair<char, std::string>, Symbol> symbols_;
  std::set<const Modification*> placed_;
};

Alphabet::Alphabet(const Chemistry& chemistry, const Warn& warn) : water_(chemistry.water) {
  Builder builder(chemistry, *this);
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    const std::size_t index = letterIndex(letter);
    has_mass_[index] = chemistry.residue_masses[index] > 0;
    if (!has_mass_[index]) continue;
    residues_[index] = builder.choicesAt(Site::kResidue, letter, false);
    for (const int of_protein : {0, 1}) {
      n_termini_[of_protein][index] = builder.choicesAt(Site::kNTerminus, letter, of_protein == 1);
      c_termini_[of_protein][index] = builder.choicesAt(Site::kCTerminus, letter, of_protein == 1);
    }
  }
  builder.warnOfUnplaced(warn);
}

void Alphabet::spell(std::span<const Symbol> symbols, std::string_view letters,
                     std::string& text) const {
  text += labels_[symbols.front()];
  for (std::size_t i = 0; i < letters.size(); ++i) {
    text += letters[i];
    if (const std::string& label = labels_[symbols[i + 1]]; !label.empty()) text += label;
  }
  text += labels_[symbols.back()];
}

}  // namespace prefilter
