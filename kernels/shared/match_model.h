// The second stage's model: a match's score is the weighted sum of its cues. The score is about the
// natural logarithm of the odds of one candidate against another.
#pragma once

#include <array>
#include <cstddef>

namespace prefilter {

enum class Cue {
  // Of a matched peak.
  kMatch,
  kIntensityRank,
  kRelativeIntensity,
  kLocalRank,
  kLowMz,
  kDoublyCharged,
  kLongDoublyCharged,
  kLosesAmmonia,
  kLosesCarbonMonoxide,
  kIsLoss,
  // Of a matched ion.
  kOneResidue,
  kTwoResidues,
  kHoldsBasicResidue,
  kBeforeProline,
  kAfterProline,
  kAfterAcidic,
  kAfterSmall,
  kAfterAliphatic,
  kExtendsRun,
  // Of a peptide.
  kBond,
  kBondAtHighCharge,
  kBothIons,
  kGap,
  kSquaredError,
  kErrorsAgree,
  kMissedCleavage,
  kVariableModification,
  kUnexpectedCharge,
};
inline constexpr std::size_t kCueCount = static_cast<std::size_t>(Cue::kUnexpectedCharge) + 1;

/// The terminus that an ion holds. A cue of a whole peptide counts under the first.
enum Terminus { kNTerminus, kCTerminus };

/// A number for each cue and terminus: the weights, or how much a match has of each cue.
class CueValues {
 public:
  using Table = std::array<std::array<float, 2>, kCueCount>;

  constexpr CueValues() = default;
  constexpr explicit CueValues(const Table& table) : table_(table) {}

  [[nodiscard]] constexpr float at(Cue cue, Terminus terminus) const {
    return table_[static_cast<std::size_t>(cue)][terminus];
  }
  constexpr void add(Cue cue, Terminus terminus, float amount) {
    table_[static_cast<std::size_t>(cue)][terminus] += amount;
  }
  [[nodiscard]] const Table& table() const { return table_; }

 private:
  Table table_{};
};

struct MatchModel {
  CueValues weights;
  /// With each such step up in score, wrong candidates become e times rarer.
  double chance_scale = 1;
};

}  // namespace prefilter
