#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "peptides/gpu_digester.h"

namespace prefilter {
namespace {

static_assert(DigestRule::kLetterCount == kLetters && DigestRule::kMostResidues == kLongestPeptide);

SiteChoices siteChoicesOf(const Alphabet::Choices& choices) {
  SiteChoices site{choices.standard, static_cast<std::uint8_t>(choices.variable.size())};
  std::ranges::copy(choices.variable, site.variable.begin());
  return site;
}

void setChoices(const Alphabet& alphabet, DigestRule& rule) {
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    const std::size_t index = letterIndex(letter);
    rule.known_masses |= alphabet.hasMass(letter) ? 1U << index : 0;
    rule.residues[index] = siteChoicesOf(alphabet.residue(letter));
    for (const int of_protein : {0, 1}) {
      rule.n_termini[of_protein][index] =
          siteChoicesOf(alphabet.nTerminus(letter, of_protein == 1));
      rule.c_termini[of_protein][index] =
          siteChoicesOf(alphabet.cTerminus(letter, of_protein == 1));
    }
  }
}

void setCuts(const CleavageRule& cleavage, bool cuts_everywhere, DigestRule& rule) {
  for (const char second_before : std::string_view("*ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    for (char before = 'A'; before <= 'Z'; ++before) {
      for (char after = 'A'; after <= 'Z'; ++after) {
        const std::array bond{second_before, before, after};
        if (!cuts_everywhere && !cleavage.cutsBefore(&bond[2])) continue;
        rule.cuts[DigestRule::letterOf(second_before)][letterIndex(before)] |=
            1U << letterIndex(after);
      }
    }
  }
}

}  // namespace

std::unique_ptr<DigestRule> digestRuleOf(const SearchSpace& space) {
  const auto narrow = [](std::size_t count) { return static_cast<std::uint32_t>(count); };
  const DigestionOptions& digestion = space.digestion;
  const bool has_no_enzyme = digestion.specificity == Specificity::kNone;
  auto rule = std::make_unique<DigestRule>();
  rule->masses = space.alphabet.masses();
  rule->water = space.alphabet.water();
  setChoices(space.alphabet, *rule);
  setCuts(space.chemistry.cleavage, has_no_enzyme, *rule);
  rule->is_semi_specific = digestion.specificity == Specificity::kSemi;
  rule->clips_methionine = digestion.clip_methionine;
  rule->missed_cleavages =
      narrow(has_no_enzyme ? digestion.max_length : digestion.missed_cleavages);
  rule->min_length = narrow(digestion.min_length);
  rule->max_length = narrow(digestion.max_length);
  rule->max_modifications = narrow(space.modification_limits.max_variable_modifications);
  rule->max_modified_peptides = narrow(space.modification_limits.max_modified_peptides);
  rule->variable_shift = space.alphabet.variableShift();
  return rule;
}

#ifndef PREFILTER_HAS_CUDA
std::unique_ptr<GpuDigester> GpuDigester::make(const SearchSpace& /*space*/,
                                               const EngineSettings& /*settings*/) {
  return nullptr;
}
#endif

}  // namespace prefilter
