// Written by `share/benchmark fit`; doc/scoring.md says from what.
#pragma once

#include "kernels/shared/match_model.h"

namespace prefilter {

// clang-format off
inline constexpr MatchModel kHighResolutionModel{CueValues({{
    { 0.57F,  0.83F},  // kMatch
    { 0.61F,  0.66F},  // kIntensityRank
    { 0.36F,  0.54F},  // kRelativeIntensity
    { 0.16F,  0.48F},  // kLocalRank
    {-0.38F, -0.72F},  // kLowMz
    {-0.29F, -0.19F},  // kDoublyCharged
    {-0.22F, -0.20F},  // kLongDoublyCharged
    { 0.26F,  0.23F},  // kLosesAmmonia
    { 0.14F, -0.20F},  // kLosesCarbonMonoxide
    {-0.16F, -0.27F},  // kIsLoss
    {-0.49F, -0.42F},  // kOneResidue
    { 0.00F, -0.37F},  // kTwoResidues
    { 0.42F,  0.73F},  // kHoldsBasicResidue
    { 0.13F,  0.13F},  // kBeforeProline
    {-0.20F, -0.23F},  // kAfterProline
    { 0.28F,  0.06F},  // kAfterAcidic
    {-0.11F, -0.26F},  // kAfterSmall
    {-0.02F,  0.18F},  // kAfterAliphatic
    { 0.22F,  0.34F},  // kExtendsRun
    { 0.44F,  0.00F},  // kBond
    { 0.26F,  0.00F},  // kBondAtHighCharge
    { 0.59F,  0.00F},  // kBothIons
    {-0.91F,  0.00F},  // kGap
    {-0.22F,  0.00F},  // kSquaredError
    { 0.76F,  0.00F},  // kErrorsAgree
    {-0.96F,  0.00F},  // kMissedCleavage
    {-1.03F,  0.00F},  // kVariableModification
    {-0.21F,  0.00F},  // kUnexpectedCharge
}}), 2.34};
inline constexpr MatchModel kLowResolutionModel{CueValues({{
    { 1.15F,  1.16F},  // kMatch
    { 0.39F,  0.63F},  // kIntensityRank
    { 0.27F,  0.32F},  // kRelativeIntensity
    { 0.23F,  0.29F},  // kLocalRank
    { 0.48F,  0.41F},  // kLowMz
    {-0.38F, -0.23F},  // kDoublyCharged
    { 0.31F,  0.09F},  // kLongDoublyCharged
    { 0.53F,  0.22F},  // kLosesAmmonia
    { 0.16F, -0.35F},  // kLosesCarbonMonoxide
    { 0.02F, -0.18F},  // kIsLoss
    {-0.44F, -0.78F},  // kOneResidue
    { 0.05F, -0.15F},  // kTwoResidues
    { 0.31F,  0.39F},  // kHoldsBasicResidue
    { 0.47F,  0.60F},  // kBeforeProline
    {-0.66F, -0.56F},  // kAfterProline
    { 0.27F,  0.19F},  // kAfterAcidic
    {-0.23F, -0.13F},  // kAfterSmall
    { 0.16F,  0.04F},  // kAfterAliphatic
    {-0.06F, -0.06F},  // kExtendsRun
    {-0.13F,  0.00F},  // kBond
    { 0.21F,  0.00F},  // kBondAtHighCharge
    { 0.11F,  0.00F},  // kBothIons
    {-0.14F,  0.00F},  // kGap
    { 0.04F,  0.00F},  // kSquaredError
    { 0.58F,  0.00F},  // kErrorsAgree
    {-2.12F,  0.00F},  // kMissedCleavage
    {-0.20F,  0.00F},  // kVariableModification
    {-0.97F,  0.00F},  // kUnexpectedCharge
}}), 2.13};
// clang-format on

}  // namespace prefilter
