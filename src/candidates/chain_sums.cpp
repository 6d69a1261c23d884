#include "candidates/chain_sums.h"

namespace prefilter {

void ChainSums::cover(std::string_view stretch, bool ends_protein) {
  stretch_ = stretch;
  before_.resize(stretch.size());
  tails_.resize(stretch.size() + 1);
  symbols_.resize(stretch.size() + 2);
  Totals totals;
  for (std::size_t i = 0; i < stretch.size(); ++i) {
    const char letter = stretch[i];
    before_[i] = totals;
    totals = totals + totalsOf(alphabet_.residue(letter));
    totals.unknown_masses += alphabet_.hasMass(letter) ? 0 : 1;
    const bool of_protein = ends_protein && i + 1 == stretch.size();
    tails_[i + 1] = totals + totalsOf(alphabet_.cTerminus(letter, of_protein));
    symbols_[i + 1] = alphabet_.residue(letter).standard;
  }
}

}  // namespace prefilter
