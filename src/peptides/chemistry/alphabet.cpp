#include "peptides/chemistry/alphabet.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "peptides/chemistry/label_channels.h"

namespace prefilter {
namespace {

using Site = Modification::Site;
using Stacking = Modification::Stacking;
using Fate = Modification::Fate;
/// The modifications on one site.
using Stack = std::vector<const Modification*>;

constexpr std::string_view kLeucines = "IJL";

bool fits(const Modification& modification, Site site, char letter, bool of_protein) {
  return modification.site == site && (of_protein || !modification.needs_protein_terminus) &&
         (modification.residue == letter || modification.residue == Modification::kAnyResidue);
}

/// Of two modifications that need one terminus, the one with the narrower rule stands.
int narrowness(const Modification& modification) {
  return (modification.needs_protein_terminus ? 2 : 0) +
         (modification.residue == Modification::kAnyResidue ? 0 : 1);
}

/// What is on every lysine or N-terminus comes from a reagent, which takes only free amines.
bool isOnAmine(const Modification& modification) {
  return modification.site == Site::kResidue
             ? modification.residue == 'K'
             : modification.site == Site::kNTerminus && narrowness(modification) == 0;
}

bool treatLeucinesAlike(const std::vector<Modification>& modifications) {
  const auto rulesFor = [&](char residue) {
    std::multiset<std::tuple<std::string, Site, bool, bool, std::vector<std::size_t>>> rules;
    for (const Modification& rule : modifications) {
      if (rule.residue == residue)
        rules.emplace(rule.label, rule.site, rule.needs_protein_terminus, rule.fixed,
                      rule.channels);
    }
    return rules;
  };
  return rulesFor('I') == rulesFor('L');
}

bool isLostWith(Fate fate, const Modification& modification) {
  return modification.fixed &&
         (fate == Fate::kRemoved || (fate == Fate::kRebuilt && !modification.isLabel()));
}

/// OpenMS's notation has room for one name on a site.
std::string labelOf(const Stack& stack) {
  if (stack.empty()) return "";
  return stack.size() == 1 ? stack.front()->label : massLabel(stack.front()->site, massOf(stack));
}

/// The fixed modifications of a site.
struct FixedStack {
  Stack labels;
  const Modification* other = nullptr;

  /// With `replacement`, if there is one, in the place of `other`.
  [[nodiscard]] Stack with(const Modification* replacement) const {
    if (replacement == nullptr) return labels;
    Stack stack = replacement->stacking == Stacking::kWithOwnLabel ? Stack{} : labels;
    stack.push_back(replacement);
    return stack;
  }
  [[nodiscard]] Stack whole() const { return with(other); }

  /// Adds a channel's label, which replaces a fixed form of its own reagent. False if there is no
  /// room for it.
  bool add(const Modification& label) {
    if (label.isLabel() || (label.stacking == Stacking::kMass && other != nullptr)) {
      if (std::ranges::count(labels, label.name, &Modification::name) == 0)
        labels.push_back(&label);
      return true;
    }
    const bool has_room = other == nullptr || narrowness(label) > narrowness(*other) ||
                          reagentOf(label) == reagentOf(*other);
    if (has_room) other = &label;
    return has_room;
  }

  /// Empty if there is no room for it.
  [[nodiscard]] Stack withVariable(const Modification& variable) const {
    if (variable.isLabel() || variable.stacking == Stacking::kMass) {
      Stack stack = whole();
      if (std::ranges::count(stack, variable.name, &Modification::name) > 0) return {};
      stack.push_back(&variable);
      return stack;
    }
    const bool has_room =
        other == nullptr || isOnAmine(*other) || narrowness(variable) > narrowness(*other);
    return has_room ? with(&variable) : Stack{};
  }
};

}  // namespace

class Alphabet::Builder {
 public:
  Builder(const Chemistry& chemistry, Alphabet& alphabet)
      : chemistry_(chemistry),
        alphabet_(alphabet),
        modifications_(chemistry.modifications),
        merge_leucines_(treatLeucinesAlike(modifications_)) {
    // Symbols order the rows, so they must not depend on the order of the user's list.
    std::ranges::sort(modifications_, {}, &Modification::name);
    if (merge_leucines_)
      std::erase_if(modifications_, [](const Modification& rule) { return rule.residue == 'I'; });
    channels_ = labelChannelsOf(modifications_, chemistry.declared_channels);
  }

  void addChannels() {
    for (const LabelChannel& labelled : channels_) {
      Channel& channel = alphabet_.channels_.emplace_back();
      for (char letter = 'A'; letter <= 'Z'; ++letter) {
        if (!alphabet_.hasMass(letter)) continue;
        const std::size_t index = letterIndex(letter);
        const SiteChoices choices = choicesAt(labelled, Site::kResidue, letter, false);
        channel.residues[index] = choices;
        channel.plain.masses[index] = alphabet_.mass(choices.standard);
        channel.plain.symbols[index] = choices.standard;
        channel.plain.variable |= choices.variable_count > 0 ? 1U << index : 0;
        for (const int of_protein : {0, 1}) {
          channel.n_termini[of_protein][index] =
              choicesAt(labelled, Site::kNTerminus, letter, of_protein == 1);
          channel.c_termini[of_protein][index] =
              choicesAt(labelled, Site::kCTerminus, letter, of_protein == 1);
        }
      }
    }
  }

  void giveWarnings(const Warn& warn) const {
    for (const std::string& warning : warnings_) warn(warning);
    for (const Modification& modification : modifications_) {
      if (modification.fixed || placed_.contains(&modification)) continue;
      warn(modification.channels.empty()
               ? "the variable modification '" + modification.name +
                     "' is never tried, because a fixed one takes its site; make both variable to "
                     "try both"
               : "the label '" + modification.name +
                     "' is never tried, because a fixed modification takes its site");
    }
  }

 private:
  SiteChoices choicesAt(const LabelChannel& channel, Site site, char letter, bool of_protein) {
    if (merge_leucines_ && kLeucines.find(letter) != std::string_view::npos) letter = 'L';
    FixedStack fixed = fixedAt(site, letter, of_protein);
    bool is_labelled = false;
    for (const Modification* const label : channel.labels) {
      if (!fits(*label, site, letter, of_protein) || !fixed.add(*label)) continue;
      placed_.insert(label);
      is_labelled = true;
    }
    SiteChoices choices{.standard = symbolOf(site, letter, byOneName(fixed.whole()))};
    if (is_labelled) {
      alphabet_.is_of_channel_[choices.standard] = true;
      // Peptides are labelled after they were cut.
      alphabet_.blocks_cut_[choices.standard] = false;
    }
    for (const Modification* const candidate : channel.variable) {
      const Modification& variable = *candidate;
      if (!fits(variable, site, letter, of_protein)) continue;
      Stack stack = fixed.withVariable(variable);
      if (stack.empty()) continue;
      placed_.insert(&variable);
      if (variable.stacking == Stacking::kMass && fixed.other != nullptr) {
        warnings_.insert(concat("the variable mass '", variable.name, "' adds to the fixed '",
                                fixed.other->name, "', for ", signedMass(massOf(stack)),
                                " Da in all; if it is to replace that, give the difference"));
      }
      addVariable(symbolOf(site, letter, byOneName(stack)), choices);
      if (fixed.other == nullptr || !variable.title.ends_with("GG")) continue;
      // The remnant has an amine of its own, which the reagent may reach.
      stack = byOneName(stack);
      stack.push_back(fixed.other);
      addVariable(symbolOf(site, letter, stack), choices);
    }
    if (chemistry_.has_linker && fixed.other != nullptr && isOnAmine(*fixed.other) &&
        (site == Site::kResidue || of_protein)) {
      addChoice(symbolOf(site, letter, fixed.labels), choices);
    }
    return choices;
  }

  /// A label and GG are one molecule with "Label:13C(6)+GG", if the search has that too.
  [[nodiscard]] Stack byOneName(const Stack& stack) const {
    const auto named = std::ranges::find_if(modifications_, [&](const Modification& one) {
      return stack.size() > 1 && one.stacking == Stacking::kWithOwnLabel &&
             fits(one, stack.front()->site, stack.front()->residue, false) &&
             weighTheSame(one.delta, massOf(stack));
    });
    return named == modifications_.end() ? stack : Stack{&*named};
  }

  void addVariable(Symbol symbol, SiteChoices& choices) {
    alphabet_.is_variable_[symbol] |= symbol != choices.standard;
    addChoice(symbol, choices);
  }

  void addChoice(Symbol symbol, SiteChoices& choices) {
    if (symbol == choices.standard || choices.indexOf(symbol) < choices.variable_count) return;
    choices.variable_symbols[choices.variable_count++] = symbol;
    const Mass shift = alphabet_.mass(symbol) - alphabet_.mass(choices.standard);
    MassRange& shifts = alphabet_.variable_shift_;
    shifts = {std::min(shifts.low, shift), std::max(shifts.high, shift)};
  }

  [[nodiscard]] FixedStack fixedAt(Site site, char letter, bool of_protein) const {
    FixedStack stack;
    for (const Modification& fixed : modifications_) {
      if (!fixed.fixed || !fits(fixed, site, letter, of_protein)) continue;
      if (fixed.isLabel()) {
        stack.labels.push_back(&fixed);
      } else if (stack.other == nullptr || narrowness(fixed) > narrowness(*stack.other)) {
        stack.other = &fixed;
      } else if (narrowness(fixed) == narrowness(*stack.other)) {
        throw InvalidOption("-modifications:fixed has both '" + stack.other->name + "' and '" +
                            fixed.name + "', which need the same site");
      }
    }
    return stack;
  }

  /// Sites that read and weigh the same share a symbol, whichever rule put them there.
  Symbol symbolOf(Site site, char letter, const Stack& stack) {
    const bool is_residue = site == Site::kResidue;
    const Mass bare = chemistry_.residue_masses[letterIndex(letter)];
    const Stack on_residue = is_residue ? Stack{} : fixedAt(Site::kResidue, letter, false).whole();

    // Every fragment that has a terminus has its residue too, so the terminus can bear that one's
    // loss.
    Fate fate = Fate::kKept;
    for (const Modification* const one : stack) fate = std::max(fate, one->fate_of_residue);
    Stack lost = on_residue;
    std::erase_if(lost, [&](const Modification* one) { return !isLostWith(fate, *one); });
    const Mass delta = massOf(stack) - massOf(lost);
    // Those of UniMod may remove a residue.
    const bool may_remove = stack.empty() || (!is_residue && stack.back()->accession > 0);
    if (!may_remove && bare + massOf(on_residue) + delta < 0) {
      throw InvalidOption("the modification '" + stack.back()->name + "' leaves no residue");
    }

    const char shown_letter = is_residue ? letter : kChainEnd;
    const auto [entry, is_new] = symbols_.try_emplace({shown_letter, labelOf(stack), massOf(lost)},
                                                      static_cast<Symbol>(symbols_.size()));
    if (!is_new) return entry->second;
    if (symbols_.size() - 1 > std::numeric_limits<Symbol>::max()) {
      throw InvalidOption("-modifications:variable lists too many modifications; about 220 fit");
    }
    alphabet_.masses_[entry->second] = (is_residue ? bare : 0) + delta;
    alphabet_.letters_[entry->second] = shown_letter;
    alphabet_.labels_.push_back(labelOf(stack));
    alphabet_.fates_.push_back(lost.empty() ? Fate::kKept : fate);
    std::vector<Modification>& kept = alphabet_.stacks_.emplace_back();
    std::vector<double>& diagnostic_mzs = alphabet_.diagnostic_mzs_.emplace_back();
    for (const Modification* const one : stack) {
      kept.push_back(*one);
      alphabet_.blocks_cut_[entry->second] |= is_residue && one->blocks_cut && !one->fixed;
      if (!one->is_labile) continue;
      alphabet_.labile_masses_[entry->second] += one->delta;
      std::ranges::copy(one->diagnostic_mzs, std::back_inserter(diagnostic_mzs));
    }
    return entry->second;
  }

  const Chemistry& chemistry_;
  Alphabet& alphabet_;
  std::vector<Modification> modifications_;
  bool merge_leucines_;
  std::vector<LabelChannel> channels_;
  std::map<std::tuple<char, std::string, Mass>, Symbol> symbols_;
  std::set<const Modification*> placed_;
  std::set<std::string> warnings_;
};

Alphabet::Alphabet(const Chemistry& chemistry, const Warn& warn) : water_(chemistry.water) {
  std::ranges::transform(chemistry.residue_masses, has_mass_.begin(),
                         [](Mass mass) { return mass > 0; });
  Builder builder(chemistry, *this);
  builder.addChannels();
  builder.giveWarnings(warn);
}

Fate Alphabet::fateAt(std::span<const Symbol> symbols, std::size_t index) const {
  return std::max(index == 1 ? fates_[symbols.front()] : Fate::kKept,
                  index + 2 == symbols.size() ? fates_[symbols.back()] : Fate::kKept);
}

bool Alphabet::isReactive(Symbol symbol) const {
  return std::ranges::all_of(stacks_[symbol], &Modification::isLabel);
}

Stack Alphabet::modificationsAt(std::span<const Symbol> symbols, std::size_t index) const {
  Stack stack;
  for (const Modification& modification : stacks_[symbols[index]]) {
    if (!isLostWith(fateAt(symbols, index), modification)) stack.push_back(&modification);
  }
  return stack;
}

void Alphabet::spell(std::span<const Symbol> symbols, std::string_view letters,
                     std::string& text) const {
  text += labels_[symbols.front()];
  for (std::size_t i = 1; i <= letters.size(); ++i) {
    const std::string& label = labels_[symbols[i]];
    // OpenMS refuses any modification on J.
    text += letters[i - 1] == 'J' && !label.empty() ? 'L' : letters[i - 1];
    if (label.empty()) continue;
    if (fateAt(symbols, i) == Fate::kKept) {
      text += label;
    } else {
      text += labelOf(modificationsAt(symbols, i));
    }
  }
  text += labels_[symbols.back()];
}

}  // namespace prefilter
