#include "search/anchors/anchor_matrix.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <set>
#include <vector>

#include "base/arithmetic.h"
#include "peptides/digestion.h"

namespace prefilter {
namespace {

// Ions of this mass are typical of those that tell anchors apart.
constexpr double kUsualIonDaltons = 1000;
// 550 Da, below which ppm would give needlessly many lists, and 8.8 kDa, above nearly all ions.
constexpr Mass kPedestalForPpm = Mass{1} << 39;
constexpr Mass kPedestalForDaltons = Mass{1} << 43;
// A list of the index is at most so many tolerances wide, and at least half that.
constexpr double kTolerancesPerList = 3;
constexpr double kStepsPerTolerance = 4;

void setBins(Tolerance tolerance, AnchorRule& rule) {
  rule.pedestal = tolerance.in_ppm ? kPedestalForPpm : kPedestalForDaltons;
  const int last_digit = std::ilogb(static_cast<double>(rule.pedestal + toMass(kUsualIonDaltons))) -
                         (std::numeric_limits<float>::digits - 1);
  const double list_width =
      kTolerancesPerList * tolerance.daltonsAt(kUsualIonDaltons) * kMassPerDalton;
  rule.bin_shift =
      std::clamp(std::ilogb(std::max(1.0, list_width)) - AnchorRule::kBinBits - last_digit, 0,
                 std::numeric_limits<float>::digits - 1);
}

/// Returns false if they are too many. `masses` ascend.
bool mergeIntoSteps(const std::set<Mass>& masses, Mass width, AnchorRule& rule) {
  rule.step_count = 0;
  for (const Mass mass : masses) {
    if (rule.step_count == 0 || mass - rule.steps[rule.step_count - 1].low > width) {
      if (rule.step_count == AnchorRule::kMostSteps) return false;
      rule.steps[rule.step_count++].low = mass;
    }
    rule.steps[rule.step_count - 1].high = mass;
  }
  return true;
}

void setSteps(const Alphabet& alphabet, Tolerance tolerance, AnchorRule& rule) {
  std::set<Symbol> symbols;
  for (const Channel& channel : alphabet.channels()) {
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
      if (!alphabet.hasMass(letter)) continue;
      const SiteChoices& choices = channel.residues[letterIndex(letter)];
      symbols.insert(choices.standard);
      symbols.insert(choices.variable().begin(), choices.variable().end());
    }
  }
  std::set<Mass> masses;
  for (const Symbol first : symbols) {
    masses.insert(rule.masses[first]);
    for (const Symbol second : symbols) masses.insert(rule.masses[first] + rule.masses[second]);
  }
  Mass width = toMass(tolerance.daltonsAt(kUsualIonDaltons) / kStepsPerTolerance) + 1;
  while (!mergeIntoSteps(masses, width, rule)) width *= 2;

  const auto stepOf = [&](Mass mass) {
    const std::span steps(rule.steps.data(), rule.step_count);
    return static_cast<std::uint16_t>(std::ranges::lower_bound(steps, mass, {}, &MassRange::high) -
                                      steps.begin());
  };
  for (const Symbol first : symbols) {
    rule.step_of_one[first] = stepOf(rule.masses[first]);
    for (const Symbol second : symbols)
      rule.step_of_two[first][second] = stepOf(rule.masses[first] + rule.masses[second]);
  }
}

void setLetterMasses(std::span<const Channel> channels, AnchorRule& rule) {
  for (std::size_t letter = 0; letter < kLetters; ++letter) {
    const auto massIn = [&](const Channel& channel) { return channel.plain.masses[letter]; };
    const auto [low, high] = std::ranges::minmax(std::views::transform(channels, massIn));
    rule.letter_masses[letter] = {low, high};
  }
}

}  // namespace

AnchorMatrix::AnchorMatrix(const SearchSpace& space, const SymbolMasses& masses,
                           Tolerance tolerance)
    : digestion_(digestRuleOf(space)),
      space_{rule_.get(), &digestion_, space.alphabet.channels(), space.database.residues()} {
  rule_->masses = masses;
  setBins(tolerance, *rule_);
  setSteps(space.alphabet, tolerance, *rule_);
  setLetterMasses(space_.channels, *rule_);
}

SegmentLayout AnchorMatrix::layoutWithin(std::uint64_t bytes, std::uint64_t bytes_per_entry) const {
  constexpr AnchorRow kSampledRows = 4096;
  // Odd, so that it meets both kinds of rows.
  const AnchorRow stride = space_.rowCount() / kSampledRows | 1;
  std::uint64_t entries = 0;
  for (AnchorRow row = 0; row < space_.rowCount(); row += stride) {
    forEachEntry(space_, row, [&](std::uint32_t) { ++entries; });
  }
  const std::uint64_t bytes_per_row =
      bytes_per_entry * divideRoundingUp(entries * stride, space_.rowCount());
  SegmentLayout layout;
  while (layout.row_bits > SegmentLayout::kLeastRowBits &&
         (layout.rows() / 2 >= space_.rowCount() ||
          layout.rows() * bytes_per_row + layout.slots() * sizeof(std::uint32_t) > bytes)) {
    --layout.row_bits;
  }
  return layout;
}

}  // namespace prefilter
