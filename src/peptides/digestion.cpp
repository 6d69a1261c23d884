#include "peptides/digestion.h"

#include <algorithm>
#include <functional>
#include <memory>

#include "peptides/gpu_digester.h"

namespace prefilter {

Protease proteaseOf(const SearchSpace& space) {
  return {space.chemistry.cleavage, space.digestion, space.alphabet.blocksCut()};
}

DigestRule digestRuleOf(const SearchSpace& space) {
  const Alphabet& alphabet = space.alphabet;
  DigestRule rule{.protease = proteaseOf(space),
                  .limits = space.modification_limits,
                  .masses = alphabet.masses(),
                  .water = alphabet.water(),
                  .variable_shift = alphabet.variableShift()};
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    rule.known_masses |= alphabet.hasMass(letter) ? 1U << letterIndex(letter) : 0;
  }
  if (space.digestion.specificity != Specificity::kNone &&
      std::ranges::any_of(alphabet.blocksCut(), std::identity{})) {
    rule.blockable_cuts = rule.limits.max_variable_modifications;
  }
  return rule;
}

#ifndef PREFILTER_HAS_CUDA
std::unique_ptr<GpuDigester> GpuDigester::make(const SearchSpace& /*space*/,
                                               const EngineSettings& /*settings*/) {
  return nullptr;
}
#endif

}  // namespace prefilter
