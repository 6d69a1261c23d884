// Written by `share/benchmark fit`; doc/scoring.md says from what.
#pragma once

#include "identify/rank/match_model.h"

namespace prefilter {

// clang-format off
inline constexpr MatchModel kHighResolutionModel{CueValues({{
    {0.45F, 1.10F},  // kMatch
    {0.61F, 0.64F},  // kIntensityRank
    {0.72F, 0.90F},  // kRelativeIntensity
    {0.39F, 0.57F},  // kLocalRank
    {-0.41F, -0.34F},  // kLowMz
    {-0.32F, -0.23F},  // kDoublyCharged
    {-0.23F, -0.16F},  // kLongDoublyCharged
    {0.59F, 0.20F},  // kLosesAmmonia
    {0.48F, 0.09F},  // kLosesCarbonMonoxide
    {-0.06F, -0.38F},  // kIsLoss
    {-1.19F, -1.03F},  // kOneResidue
    {-0.27F, -0.36F},  // kTwoResidues
    {0.20F, 0.68F},  // kHoldsBasicResidue
    {0.39F, 0.03F},  // kBeforeProline
    {-0.42F, -0.52F},  // kAfterProline
    {0.05F, -0.03F},  // kAfterAcidic
    {-0.46F, -0.37F},  // kAfterSmall
    {0.21F, 0.33F},  // kAfterAliphatic
    {0.22F, 0.41F},  // kExtendsRun
    {0.38F, 0.00F},  // kBond
    {0.10F, 0.00F},  // kBondAtHighCharge
    {0.51F, 0.00F},  // kBothIons
    {-0.60F, 0.00F},  // kGap
    {-0.86F, 0.00F},  // kSquaredError
    {0.75F, 0.00F},  // kErrorsAgree
    {-1.32F, 0.00F},  // kMissedCleavage
    {-0.88F, 0.00F},  // kVariableModification
    {-0.24F, 0.00F},  // kUnexpectedCharge
}}), 2.15};

inline constexpr MatchModel kLowResolutionModel{CueValues({{
    {0.93F, 1.18F},  // kMatch
    {0.05F, 0.71F},  // kIntensityRank
    {0.33F, 0.17F},  // kRelativeIntensity
    {0.58F, 0.32F},  // kLocalRank
    {-0.20F, -0.23F},  // kLowMz
    {-0.49F, -0.31F},  // kDoublyCharged
    {0.49F, 0.50F},  // kLongDoublyCharged
    {0.48F, 0.16F},  // kLosesAmmonia
    {0.60F, -0.19F},  // kLosesCarbonMonoxide
    {-0.36F, -0.51F},  // kIsLoss
    {-0.41F, -0.38F},  // kOneResidue
    {0.13F, 0.26F},  // kTwoResidues
    {0.34F, 0.20F},  // kHoldsBasicResidue
    {0.49F, 0.33F},  // kBeforeProline
    {-0.20F, -0.27F},  // kAfterProline
    {0.30F, 0.11F},  // kAfterAcidic
    {-0.35F, -0.22F},  // kAfterSmall
    {0.04F, 0.16F},  // kAfterAliphatic
    {0.15F, -0.05F},  // kExtendsRun
    {0.35F, 0.00F},  // kBond
    {-0.17F, 0.00F},  // kBondAtHighCharge
    {-0.20F, 0.00F},  // kBothIons
    {-0.35F, 0.00F},  // kGap
    {-0.59F, 0.00F},  // kSquaredError
    {0.45F, 0.00F},  // kErrorsAgree
    {-2.07F, 0.00F},  // kMissedCleavage
    {-1.15F, 0.00F},  // kVariableModification
    {-0.34F, 0.00F},  // kUnexpectedCharge
}}), 1.75};

// clang-format on

}  // namespace prefilter
