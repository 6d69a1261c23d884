#include "peptides/peptide_walker.h"

namespace prefilter {

ChainSums::ChainSums(const Alphabet& alphabet, bool counts_variable_sites) {
  const auto totalsOf = [&](const Alphabet::Choices& site) {
    return Totals{alphabet.mass(site.standard),
                  counts_variable_sites && !site.variable.empty() ? 1U : 0U};
  };
  for (char name = 'A'; name <= 'Z'; ++name) {
    Letter& letter = letters_[letterIndex(name)];
    letter.residue = totalsOf(alphabet.residue(name));
    letter.residue.unknown_masses = alphabet.hasMass(name) ? 0 : 1;
    for (const bool of_protein : {false, true}) {
      letter.opening[of_protein ? 1 : 0] =
          totalsOf(alphabet.nTerminus(name, of_protein)) + Totals{alphabet.water()};
      letter.closing[of_protein ? 1 : 0] = totalsOf(alphabet.cTerminus(name, of_protein));
    }
  }
}

void ChainSums::cover(std::string_view stretch, bool ends_protein) {
  stretch_ = stretch;
  before_.resize(stretch.size());
  tails_.resize(stretch.size() + 1);
  Totals totals;
  for (std::size_t i = 0; i < stretch.size(); ++i) {
    const Letter& letter = letters_[letterIndex(stretch[i])];
    before_[i] = totals;
    totals = totals + letter.residue;
    tails_[i + 1] = totals + letter.closing[0];
  }
  if (ends_protein) tails_.back() = totals + letters_[letterIndex(stretch.back())].closing[1];
}

}  // namespace prefilter
