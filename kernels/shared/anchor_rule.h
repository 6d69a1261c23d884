// The one definition of the anchors' matrix, for the host and for the GPU.
//
// A row is an anchor: the ions that start at one residue of a protein, or those that end there. All
// peptides with that end share it. A column is a pair of ions: an ion's bin, and the step of one or
// two residues to the next ion. An ion's mass here is that of its symbols alone, so one matrix
// serves all series.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/host_device.h"
#include "kernels/shared/digest_rule.h"

namespace prefilter {

/// Two for each position of the database: a peptide's N-terminus there, and its C-terminus.
using AnchorRow = std::uint64_t;

constexpr bool isNTerminal(AnchorRow row) { return row % 2 == 0; }

/// How a pair of ions becomes a column.
struct AnchorColumns {
  /// So many bins lie side by side in one list of the index.
  static constexpr int kBinBits = 3;

  /// The upper bits of a float are a logarithm of sorts, and linear between two powers of two. So a
  /// small pedestal gives bins for ppm, and a large one for daltons.
  Mass pedestal = 0;
  int bin_shift = 0;
  std::uint32_t step_count = 0;

  /// Never decreases as `mass` grows.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t binOf(Mass mass) const {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::max<Mass>(mass + pedestal, 1))) >>
           bin_shift;
  }

  /// The last kBinBits are the bin's. An odd factor spreads the others over the index, and keeps
  /// them distinct.
  [[nodiscard]] PREFILTER_HOST_DEVICE std::uint32_t columnOf(bool is_n_terminal, std::uint32_t bin,
                                                             std::uint32_t step) const {
    constexpr std::uint32_t kGoldenRatio = 0x9E37'79B1;
    const std::uint32_t list =
        ((bin >> kBinBits) * step_count + step) * 2 + (is_n_terminal ? 0 : 1);
    return list * kGoldenRatio << kBinBits | bin % (1U << kBinBits);
  }
};

/// Plain data, so that it can be copied to a GPU.
struct AnchorRule : AnchorColumns {
  /// Longer ions are rarely seen.
  static constexpr std::uint32_t kMostResidues = 20;
  /// These two bound the work for a stretch that is full of variable modifications. Those that are
  /// left out act as unknown shifts do.
  static constexpr std::uint32_t kMostIonsPerBond = 8;
  static constexpr std::uint32_t kMostEntries = 512;
  static constexpr std::uint32_t kMostSteps = 2048;

  /// As RowRule has them.
  SymbolMasses masses{};

  /// The masses that count as one step, ascending.
  std::array<MassRange, kMostSteps> steps{};
  std::array<std::uint16_t, std::tuple_size_v<SymbolMasses>> step_of_one{};
  std::array<decltype(step_of_one), std::tuple_size_v<SymbolMasses>> step_of_two{};

  /// What a letter may weigh in any channel.
  std::array<MassRange, kLetters> letter_masses{};
};

/// A view of the proteins and the rules, on either device.
struct AnchorSpace {
  const AnchorRule* rule;
  const DigestRule* digestion;
  std::span<const Channel> channels;
  /// As ProteinDatabase has them.
  std::span<const char> residues;

  [[nodiscard]] PREFILTER_HOST_DEVICE AnchorRow rowCount() const { return 2 * residues.size(); }

  /// False for the end of a chain too.
  [[nodiscard]] PREFILTER_HOST_DEVICE bool hasMass(char residue) const {
    return residue != kChainEnd && (digestion->known_masses >> letterIndex(residue) & 1) != 0;
  }

  /// Whether the enzyme or the chain makes this end of a peptide, and the search asks for such
  /// ends.
  [[nodiscard]] PREFILTER_HOST_DEVICE bool isSpecific(AnchorRow row) const {
    const Protease& protease = digestion->protease;
    if (protease.options.specificity == Specificity::kNone) return false;
    const char* const residue = &residues[row / 2];
    return isNTerminal(row)
               ? protease.options.startsProtein(residue) || protease.cleavage.cutsBefore(residue)
               : protease.endsAt(residue + 1);
  }
};

/// The distinct masses that an anchor's ion of some length may have.
class IonForms {
 public:
  struct Form {
    Mass mass = 0;
    /// The fewest that give it.
    std::uint32_t modifications = 0;
  };

  [[nodiscard]] PREFILTER_HOST_DEVICE std::span<const Form> forms() const {
    return {forms_.data(), count_};
  }

  PREFILTER_HOST_DEVICE void extend(const SiteChoices& site, const SymbolMasses& masses,
                                    std::size_t most_modifications) {
    for (std::uint32_t i = 0; i < count_; ++i) forms_[i].mass += masses[site.standard];
    if (site.variable_count == 0) return;
    const IonForms plain = *this;
    for (const Form form : plain.forms()) {
      if (form.modifications == most_modifications) continue;
      for (const Symbol symbol : site.variable()) {
        add({form.mass - masses[site.standard] + masses[symbol], form.modifications + 1});
      }
    }
  }

 private:
  PREFILTER_HOST_DEVICE void add(Form form) {
    for (std::uint32_t i = 0; i < count_; ++i) {
      if (forms_[i].mass != form.mass) continue;
      forms_[i].modifications = std::min(forms_[i].modifications, form.modifications);
      return;
    }
    if (count_ < forms_.size()) forms_[count_++] = form;
  }

  std::array<Form, AnchorRule::kMostIonsPerBond> forms_{};
  std::uint32_t count_ = 1;
};

/// Calls `visit(step)` for the next residue, and for both if there is a `second`, with a variable
/// modification on one of them.
template <typename Visit>
PREFILTER_HOST_DEVICE void forEachModifiedStep(const AnchorRule& rule, const SiteChoices& first,
                                               const SiteChoices* second, Visit visit) {
  for (const Symbol symbol : first.variable()) {
    if (rule.masses[symbol] == rule.masses[first.standard]) continue;
    visit(rule.step_of_one[symbol]);
    if (second != nullptr) visit(rule.step_of_two[symbol][second->standard]);
  }
  if (second == nullptr) return;
  for (const Symbol symbol : second->variable()) {
    if (rule.masses[symbol] != rule.masses[second->standard])
      visit(rule.step_of_two[first.standard][symbol]);
  }
}

/// Calls `visit(mass)(step)` for each form of an ion with each step over the next residues.
template <typename Visit>
PREFILTER_HOST_DEVICE void forEachPairFrom(const IonForms& ions, const SiteChoices& first,
                                           const SiteChoices* second, const AnchorRule& rule,
                                           std::size_t most_modifications, Visit visit) {
  const std::uint32_t one = rule.step_of_one[first.standard];
  const std::uint32_t two =
      second == nullptr ? 0 : rule.step_of_two[first.standard][second->standard];
  const bool has_choices =
      (first.variable_count | (second == nullptr ? 0 : second->variable_count)) != 0;
  for (const IonForms::Form ion : ions.forms()) {
    const auto visitStep = visit(ion.mass);
    visitStep(one);
    if (second != nullptr) visitStep(two);
    if (has_choices && ion.modifications < most_modifications) [[unlikely]]
      forEachModifiedStep(rule, first, second, visitStep);
  }
}

/// Calls `visit(column)` for an anchor's entries in one channel. A later channel has none until a
/// label sets it apart from the first.
template <typename Visit>
PREFILTER_HOST_DEVICE void forEachEntryIn(const Channel& channel, const AnchorSpace& space,
                                          AnchorRow row, Visit visit) {
  const AnchorRule& rule = *space.rule;
  const DigestionOptions& options = space.digestion->protease.options;
  const std::size_t most_modifications = space.digestion->limits.max_variable_modifications;
  const std::size_t longest = std::min<std::size_t>(+AnchorRule::kMostResidues, options.max_length);
  const std::ptrdiff_t inwards = isNTerminal(row) ? 1 : -1;
  const char* residue = &space.residues[row / 2];
  const Stretch end{residue, 1, options.startsProtein(residue), residue[1] == kChainEnd};
  const auto terminusIn = [&](const Channel& of) -> const SiteChoices& {
    return isNTerminal(row) ? of.nTerminusOf(end) : of.cTerminusOf(end);
  };
  const Channel& first_channel = space.channels.front();
  bool is_own = &channel == &first_channel ||
                terminusIn(channel).standard != terminusIn(first_channel).standard;
  const auto choicesAt = [&](const char* site) {
    const SiteChoices* const choices = &channel.residues[letterIndex(*site)];
    is_own = is_own || choices->standard != first_channel.residues[letterIndex(*site)].standard;
    return choices;
  };

  if (longest < 2 || !space.hasMass(residue[inwards])) return;

  // A copy stays in registers, whatever `visit` writes.
  const AnchorColumns columns = rule;
  const auto stepsFrom = [&](Mass ion) {
    return [&, bin = columns.binOf(ion)](std::uint32_t step) {
      visit(columns.columnOf(isNTerminal(row), bin, step));
    };
  };
  IonForms ions;
  ions.extend(terminusIn(channel), rule.masses, most_modifications);
  const SiteChoices* last = choicesAt(residue);
  const SiteChoices* first = choicesAt(residue += inwards);
  for (std::size_t length = 2; first != nullptr; ++length) {
    ions.extend(*last, rule.masses, most_modifications);
    residue += inwards;
    const SiteChoices* const second =
        length < longest && space.hasMass(*residue) ? choicesAt(residue) : nullptr;
    if (is_own) forEachPairFrom(ions, *first, second, rule, most_modifications, stepsFrom);
    last = first;
    first = second;
  }
}

/// Calls `visit(column)` for each entry of a row.
template <typename Visit>
PREFILTER_HOST_DEVICE void forEachEntry(const AnchorSpace& space, AnchorRow row, Visit visit) {
  if (!space.hasMass(space.residues[row / 2]) ||
      (space.digestion->protease.options.specificity == Specificity::kFull &&
       !space.isSpecific(row))) {
    return;
  }
  for (const Channel& channel : space.channels) {
    std::uint32_t count = 0;
    forEachEntryIn(channel, space, row, [&](std::uint32_t column) {
      if (count++ < AnchorRule::kMostEntries) visit(column);
    });
  }
}

/// The order of anchors: larger is better. Their first residues settle a tie, since the row would
/// favour targets, and depend on the order of the proteins.
using AnchorKey = std::uint64_t;

struct AnchorKeys {
  static constexpr std::uint32_t kHighestScore = 255;
  /// In a semi-specific search, about what one pair of strong ions gives.
  static constexpr std::uint32_t kSpecificBonus = 10;
  static constexpr int kScoreShift = 56;
  static constexpr int kRowBits = 36;

  /// The least sum that may give this key.
  PREFILTER_HOST_DEVICE static std::uint32_t leastSumFor(const AnchorSpace& space, AnchorKey key) {
    const auto score = static_cast<std::uint32_t>(key >> kScoreShift);
    const bool has_bonus = space.digestion->protease.options.specificity != Specificity::kNone;
    return std::max(1U, score - std::min(score, has_bonus ? +kSpecificBonus : 0));
  }

  /// `sum` is the weight of its matches, of which it needs two.
  PREFILTER_HOST_DEVICE static AnchorKey of(const AnchorSpace& space, AnchorRow row,
                                            std::uint32_t sum) {
    constexpr std::size_t kResidues = 7;
    constexpr std::uint64_t kGoldenRatio = 0x9E37'79B9'7F4A'7C15;
    const std::size_t first = row / 2;
    std::uint64_t letters = row % 2;
    // No load waits for the one before it.
    bool is_in_chain = true;
    for (std::size_t i = 0; i < kResidues; ++i) {
      const char residue =
          space.residues[isNTerminal(row) ? std::min(first + i, space.residues.size() - 1)
                                          : first - std::min(first, i)];
      is_in_chain = residue != kChainEnd && is_in_chain;
      letters = is_in_chain ? letters << 8 | static_cast<std::uint8_t>(residue) : letters;
    }
    const std::uint32_t score =
        std::min(sum + (space.isSpecific(row) ? kSpecificBonus : 0), +kHighestScore);
    return AnchorKey{score} << kScoreShift |
           letters * kGoldenRatio >> (64 - kScoreShift + kRowBits) << kRowBits | row;
  }

  static constexpr AnchorRow rowOf(AnchorKey key) { return key % (AnchorKey{1} << kRowBits); }
};

/// How the index of a run of rows is laid out. A column's upper bits choose a slot. An entry holds
/// its other bits, above the row within the run.
struct SegmentLayout {
  static constexpr int kLeastRowBits = 10;
  static constexpr int kMostRowBits = 20;

  int row_bits = kMostRowBits;

  [[nodiscard]] constexpr std::uint32_t rows() const { return 1U << row_bits; }
  [[nodiscard]] constexpr int slotBits() const { return std::min(row_bits + 3, 22); }
  [[nodiscard]] constexpr std::uint32_t slots() const { return 1U << slotBits(); }
  [[nodiscard]] constexpr std::uint32_t slotOf(std::uint32_t column) const {
    return column >> (32 - slotBits());
  }
  [[nodiscard]] constexpr std::uint32_t entryOf(std::uint32_t column, std::uint32_t row) const {
    return column << slotBits() | row;
  }
  [[nodiscard]] constexpr std::uint32_t rowOf(std::uint32_t entry) const {
    return entry & (rows() - 1);
  }
  /// Whether an entry of their slot has one of `count` columns from `first` on.
  [[nodiscard]] constexpr bool isAmong(std::uint32_t entry, std::uint32_t first,
                                       std::uint32_t count) const {
    return entry - (first << slotBits()) < count << slotBits();
  }
};

}  // namespace prefilter
