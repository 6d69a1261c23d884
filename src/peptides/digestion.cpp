#include "peptides/digestion.h"

#include <algorithm>
#include <array>
#include <functional>
#include <memory>

#include "peptides/gpu_digester.h"

namespace prefilter {
namespace {

/// Around the masses of one terminus, with its fixed modifications and labels.
MassRange massesOf(std::array<Channel::ByLetter, 2> Channel::*terminus, const Alphabet& alphabet) {
  MassRange range{kAllMasses.high, kAllMasses.low};
  for (const Channel& channel : alphabet.channels()) {
    for (char letter = 'A'; letter <= 'Z'; ++letter) {
      if (!alphabet.hasMass(letter)) continue;
      for (const Channel::ByLetter& choices : channel.*terminus) {
        const Mass mass = alphabet.mass(choices[letterIndex(letter)].standard);
        range = {std::min(range.low, mass), std::max(range.high, mass)};
      }
    }
  }
  return range;
}

MassRange beyondResidues(const SearchSpace& space) {
  const Alphabet& alphabet = space.alphabet;
  const MassRange n_terminus = massesOf(&Channel::n_termini, alphabet);
  const MassRange c_terminus = massesOf(&Channel::c_termini, alphabet);
  const MassRange shift = alphabet.variableShift();
  const auto most = static_cast<Mass>(std::min<std::size_t>(
      space.modification_limits.max_variable_modifications, kLongestPeptide + 2));
  return {alphabet.water() + n_terminus.low + c_terminus.low + most * shift.low,
          alphabet.water() + n_terminus.high + c_terminus.high + most * shift.high};
}

}  // namespace

Protease proteaseOf(const SearchSpace& space) {
  return {space.chemistry.cleavage, space.digestion, space.alphabet.blocksCut()};
}

DigestRule digestRuleOf(const SearchSpace& space) {
  const Alphabet& alphabet = space.alphabet;
  DigestRule rule{.protease = proteaseOf(space),
                  .limits = space.modification_limits,
                  .masses = alphabet.masses(),
                  .water = alphabet.water(),
                  .variable_shift = alphabet.variableShift(),
                  .beyond_residues = beyondResidues(space)};
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    rule.known_masses |= alphabet.hasMass(letter) ? 1U << letterIndex(letter) : 0;
  }
  if (space.digestion.specificity != Specificity::kNone &&
      std::ranges::any_of(alphabet.blocksCut(), std::identity{})) {
    rule.blockable_cuts = rule.limits.max_variable_modifications;
  }
  return rule;
}

void ResidueTables::cover(std::string_view window, const DigestRule& rule, const Channel& channel) {
  Totals totals;
  for (std::size_t i = 0; i < window.size(); ++i) {
    const std::size_t letter = letterIndex(window[i]);
    before_[i] = totals;
    symbols_[i + 1] = channel.plain.symbols[letter];
    sites_[totals.sites] = static_cast<std::uint16_t>(i);
    totals.mass += channel.plain.masses[letter];
    if ((rule.known_masses >> letter & 1) == 0) ++totals.unknown_masses;
    if ((channel.plain.variable >> letter & 1) != 0) ++totals.sites;
  }
  sites_[totals.sites] = kRoom;
  // No peptide of the window gets further.
  totals.to_cut = kRoom;
  before_[window.size()] = totals;
  for (std::size_t i = window.size(); i-- > 0;) {
    const bool is_cut = rule.protease.endsAt(&window[i] + 1);
    before_[i].to_cut = static_cast<std::uint16_t>(is_cut ? 1 : before_[i + 1].to_cut + 1);
  }
}

#ifndef PREFILTER_HAS_CUDA
std::unique_ptr<GpuDigester> GpuDigester::make(const SearchSpace& /*space*/,
                                               const EngineSettings& /*settings*/) {
  return nullptr;
}
#endif

}  // namespace prefilter
