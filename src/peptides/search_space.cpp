#include "peptides/search_space.h"

#include <algorithm>

namespace prefilter {
namespace {

bool allPeptidesHaveTheSameTermini(const Alphabet& alphabet) {
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if (!alphabet.hasMass(letter)) continue;
    for (const bool of_protein : {false, true}) {
      if (alphabet.nTerminus(letter, of_protein) != alphabet.nTerminus('A', false) ||
          alphabet.cTerminus(letter, of_protein) != alphabet.cTerminus('A', false)) {
        return false;
      }
    }
  }
  return true;
}

/// At least the ways to modify any peptide.
double mostModifiedPeptides(const SearchSpace& space) {
  const Alphabet& alphabet = space.alphabet;
  std::size_t choices = std::max(alphabet.nTerminus('A', false).variable.size(),
                                 alphabet.cTerminus('A', false).variable.size());
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    choices = std::max(choices, alphabet.residue(letter).variable.size());
  }
  const std::size_t sites = space.digestion.max_length + 2;
  const std::size_t most = std::min(sites, space.modification_limits.max_variable_modifications);
  double ways = 1;
  double with_count = 1;
  for (std::size_t count = 1; count <= most; ++count) {
    with_count *= static_cast<double>((sites + 1 - count) * choices) / static_cast<double>(count);
    ways += with_count;
  }
  return ways;
}

}  // namespace

bool decoysMirrorTargets(const SearchSpace& space) {
  return space.decoys.generated && space.digestion.specificity == Specificity::kNone &&
         allPeptidesHaveTheSameTermini(space.alphabet) &&
         mostModifiedPeptides(space) <=
             static_cast<double>(space.modification_limits.max_modified_peptides);
}

std::size_t proteinsToWalk(const SearchSpace& space) {
  return space.database.size() / (decoysMirrorTargets(space) ? 2 : 1);
}

}  // namespace prefilter
