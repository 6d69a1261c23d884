// Prints the mass that a search gives each residue and each UniMod entry, for
// tests/tool/test_masses.py.
#include <iostream>

#include "base/text.h"
#include "options/chemistry/modification_names.h"
#include "tool/chemistry_loader.h"

// NOLINTNEXTLINE(bugprone-exception-escape): any failure fails the test
int main() {
  using namespace prefilter;
  const Chemistry chemistry = makeChemistry({}, openMsCatalogue());
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    const Mass mass = chemistry.residue_masses[letterIndex(letter)];
    if (mass > 0) std::cout << concat(letter, '\t', letter, '\t', toDaltons(mass), '\n');
  }
  for (const UniModEntry& entry : openMsCatalogue().unimod) {
    std::cout << concat(entry.accession, '\t', entry.name, '\t',
                        toDaltons(modificationOf(entry).delta), '\n');
  }
}
