#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/mass.h"
#include "peptides/alphabet.h"
#include "peptides/protein_database.h"

namespace prefilter {

/// A peptide at one position in the database, before variable modifications.
struct DigestProduct {
  std::string_view residues;
  Position position = 0;
  /// Where it would begin if its chain were reversed.
  Position mirrored_position = 0;
  bool starts_protein = false;
  bool ends_protein = false;
  Mass mass = 0;
  /// How many of its residues and termini could have a variable modification.
  std::uint32_t variable_sites = 0;
};

struct ModificationLimits {
  std::size_t max_variable_modifications = 2;
  /// At least 1. Those with fewer modifications come first, and so are the ones kept.
  std::size_t max_modified_peptides = 4096;
};

/// Puts variable modifications on peptides. It spells a stretch of a chain once, and for each
/// peptide changes only the symbols that differ. Each thread needs its own.
class PeptideModifier {
 public:
  PeptideModifier(const Alphabet& alphabet, const ModificationLimits& limits)
      : alphabet_(alphabet), limits_(limits) {}

  /// `stretch` must last until the next call.
  [[gnu::noinline]] void cover(std::string_view stretch) {
    stretch_ = stretch;
    symbols_.resize(stretch.size() + 2);
    sites_before_.resize(stretch.size() + 1);
    stretch_sites_.clear();
    Symbol* symbol = symbols_.data();
    std::uint32_t* sites_before = sites_before_.data();
    std::uint32_t sites = 0;
    for (const char letter : stretch) {
      const Alphabet::Choices& choices = alphabet_.residue(letter);
      *++symbol = choices.standard;
      if (!choices.variable.empty()) {
        stretch_sites_.push_back({symbol, &choices});
        ++sites;
      }
      *++sites_before = sites;
    }
  }

  /// Calls `visit(symbols, mass)` for a peptide of the stretch, plain and modified in each way.
  /// Returns false if the limit left some out.
  template <typename Visit>
  bool generate(const DigestProduct& peptide, Visit visit) {
    const auto begin = static_cast<std::size_t>(peptide.residues.data() - stretch_.data());
    const std::span<Symbol> symbols(&symbols_[begin], peptide.residues.size() + 2);
    const Site first{&symbols.front(),
                     &alphabet_.nTerminus(peptide.residues.front(), peptide.starts_protein)};
    const Site last{&symbols.back(),
                    &alphabet_.cTerminus(peptide.residues.back(), peptide.ends_protein)};
    // The termini borrow the symbols of the peptide's neighbours.
    const Symbol before = std::exchange(*first.symbol, first.choices->standard);
    const Symbol after = std::exchange(*last.symbol, last.choices->standard);
    const auto visitModified = [&](Mass mass) { visit(std::span<const Symbol>(symbols), mass); };

    bool is_whole = true;
    visitModified(peptide.mass);
    if (peptide.variable_sites > 0) {
      gatherSites(first, begin, begin + peptide.residues.size(), last);
      peptides_left_ = limits_.max_modified_peptides - 1;
      const std::size_t most = std::min(limits_.max_variable_modifications, sites_.size());
      for (std::size_t count = 1; is_whole && count <= most; ++count) {
        is_whole = place(count, sites_, peptide.mass, visitModified);
      }
    }
    *first.symbol = before;
    *last.symbol = after;
    return is_whole;
  }

 private:
  struct Site {
    Symbol* symbol;
    const Alphabet::Choices* choices;
  };

  void gatherSites(Site n_terminus, std::size_t begin, std::size_t end, Site c_terminus) {
    sites_.clear();
    if (!n_terminus.choices->variable.empty()) sites_.push_back(n_terminus);
    for (std::size_t i = sites_before_[begin]; i < sites_before_[end]; ++i) {
      sites_.push_back(stretch_sites_[i]);
    }
    if (!c_terminus.choices->variable.empty()) sites_.push_back(c_terminus);
  }

  /// Puts `count` more modifications on the sites, in every way, and takes them off again.
  template <typename Visit>
  bool place(std::size_t count, std::span<const Site> sites, Mass mass, const Visit& visit) {
    for (; sites.size() >= count; sites = sites.subspan(1)) {
      const auto [symbol, choices] = sites.front();
      for (const Symbol modified : choices->variable) {
        if (peptides_left_ == 0) return false;
        const Mass shifted = mass + alphabet_.mass(modified) - alphabet_.mass(choices->standard);
        *symbol = modified;
        bool is_whole = true;
        if (count > 1) {
          is_whole = place(count - 1, sites.subspan(1), shifted, visit);
        } else {
          --peptides_left_;
          visit(shifted);
        }
        *symbol = choices->standard;
        if (!is_whole) return false;
      }
    }
    return true;
  }

  const Alphabet& alphabet_;
  ModificationLimits limits_;
  std::string_view stretch_;
  /// The stretch's standard symbols, between two spare ones.
  std::vector<Symbol> symbols_;
  /// The stretch's variable residues, and how many of them lie before each position.
  std::vector<Site> stretch_sites_;
  std::vector<std::uint32_t> sites_before_;
  /// The peptide's variable sites.
  std::vector<Site> sites_;
  std::size_t peptides_left_ = 0;
};

}  // namespace prefilter
