// From a row of the peptide table back to the proteins.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "peptides/peptide_table.h"
#include "peptides/search_space.h"

namespace prefilter {

/// A peptide's residues, as the first target protein spells them, or else the first decoy.
struct Spelling {
  std::string_view residues;
  /// Whether no target has the peptide.
  bool is_decoy = false;
};

inline Spelling spellingOf(const Peptide& peptide, const ProteinDatabase& database) {
  const auto target = std::ranges::find_if(peptide.positions, [&](Position position) {
    return !database.protein(database.proteinAt(position)).is_decoy;
  });
  const bool is_decoy = target == peptide.positions.end();
  return {
      database.residues().substr(is_decoy ? peptide.positions.front() : *target, peptide.length()),
      is_decoy};
}

/// One occurrence of a peptide in a protein.
struct Evidence {
  std::size_t protein = 0;
  /// Counted from 0.
  std::size_t start = 0;
  /// The neighbouring residues, or kChainEnd.
  char before = kChainEnd;
  char after = kChainEnd;
};

/// A peptide as outputs name it. One can be used again and again, and then keeps its memory.
struct PeptideDescription {
  /// With modifications, in OpenMS's notation.
  std::string sequence;
  /// In the database's order, but with the targets first, so that the first gives the Spelling.
  std::vector<Evidence> evidence;
  /// Whether any decoy has the peptide.
  bool in_decoy = false;

  void assign(const Peptide& peptide, std::string_view residues, const SearchSpace& space) {
    const ProteinDatabase& database = space.database;
    evidence.clear();
    in_decoy = false;
    for (const Position position : peptide.positions) {
      const std::size_t protein = database.proteinAt(position);
      in_decoy = in_decoy || database.protein(protein).is_decoy;
      evidence.push_back({protein, position - database.startOf(protein),
                          database.residues()[position - 1],
                          database.residues()[position + peptide.length()]});
    }
    if (in_decoy && evidence.size() > 1) {
      std::ranges::stable_partition(
          evidence, [&](const Evidence& at) { return !database.protein(at.protein).is_decoy; });
    }
    sequence.clear();
    space.alphabet.spell(peptide.symbols, residues, sequence);
  }

  /// Calls `visit(protein)` once for each protein, however often the peptide is in it.
  template <typename Visit>
  void forEachProtein(Visit visit) const {
    for (std::size_t i = 0; i < evidence.size(); ++i) {
      if (i == 0 || evidence[i].protein != evidence[i - 1].protein) visit(evidence[i].protein);
    }
  }
};

}  // namespace prefilter
