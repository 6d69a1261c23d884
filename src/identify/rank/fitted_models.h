// Written by `share/benchmark fit`; doc/scoring.md says from what.
#pragma once

#include "identify/rank/match_model.h"

namespace prefilter {

// clang-format off
inline constexpr MatchModel kHighResolutionModel{CueValues({{
    { 0.59F,  0.77F},  // kMatch
    { 0.71F,  0.98F},  // kIntensityRank
    { 0.84F,  1.14F},  // kRelativeIntensity
    { 0.08F, -0.01F},  // kLocalRank
    {-0.33F, -0.53F},  // kLowMz
    {-0.21F, -0.26F},  // kDoublyCharged
    {-0.09F, -0.12F},  // kLongDoublyCharged
    { 0.21F, -0.13F},  // kLosesAmmonia
    { 0.15F, -0.08F},  // kLosesCarbonMonoxide
    {-0.30F, -0.31F},  // kIsLoss
    {-0.53F, -0.35F},  // kOneResidue
    {-0.17F, -0.58F},  // kTwoResidues
    { 0.52F,  0.61F},  // kHoldsBasicResidue
    { 0.29F,  0.14F},  // kBeforeProline
    {-0.33F, -0.43F},  // kAfterProline
    { 0.16F,  0.08F},  // kAfterAcidic
    {-0.08F, -0.25F},  // kAfterSmall
    {-0.10F, -0.19F},  // kAfterAliphatic
    { 0.04F,  0.00F},  // kExtendsRun
    { 0.25F,  0.00F},  // kBond
    { 0.00F,  0.00F},  // kBondAtHighCharge
    { 0.77F,  0.00F},  // kBothIons
    {-0.63F,  0.00F},  // kGap
    {-0.52F,  0.00F},  // kSquaredError
    { 0.51F,  0.00F},  // kErrorsAgree
    {-1.29F,  0.00F},  // kMissedCleavage
    {-1.06F,  0.00F},  // kVariableModification
    {-0.24F,  0.00F},  // kUnexpectedCharge
}}), 2.29};
inline constexpr MatchModel kLowResolutionModel{CueValues({{
    { 0.98F,  1.12F},  // kMatch
    { 0.40F,  0.68F},  // kIntensityRank
    { 0.58F,  0.64F},  // kRelativeIntensity
    { 0.29F,  0.22F},  // kLocalRank
    { 0.51F,  0.64F},  // kLowMz
    {-0.55F, -0.22F},  // kDoublyCharged
    { 0.44F,  0.12F},  // kLongDoublyCharged
    { 0.25F,  0.15F},  // kLosesAmmonia
    { 0.04F, -0.07F},  // kLosesCarbonMonoxide
    {-0.22F, -0.58F},  // kIsLoss
    {-0.77F, -1.18F},  // kOneResidue
    { 0.05F, -0.16F},  // kTwoResidues
    { 0.38F,  0.17F},  // kHoldsBasicResidue
    { 0.34F,  0.46F},  // kBeforeProline
    {-0.64F, -0.44F},  // kAfterProline
    { 0.12F,  0.02F},  // kAfterAcidic
    {-0.30F, -0.12F},  // kAfterSmall
    { 0.10F,  0.00F},  // kAfterAliphatic
    {-0.27F, -0.36F},  // kExtendsRun
    { 0.07F,  0.00F},  // kBond
    {-0.12F,  0.00F},  // kBondAtHighCharge
    {-0.14F,  0.00F},  // kBothIons
    {-0.12F,  0.00F},  // kGap
    {-0.03F,  0.00F},  // kSquaredError
    { 0.29F,  0.00F},  // kErrorsAgree
    {-1.95F,  0.00F},  // kMissedCleavage
    {-0.43F,  0.00F},  // kVariableModification
    {-0.67F,  0.00F},  // kUnexpectedCharge
}}), 1.86};
// clang-format on

}  // namespace prefilter
