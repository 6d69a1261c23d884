#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "candidates/alphabet.h"

namespace prefilter {

/// Running totals along a stretch of a chain, which make those of any peptide in it a difference.
class ChainSums {
 public:
  struct Totals {
    Mass mass = 0;
    /// Wraps around, as differences may.
    std::uint32_t variable_sites = 0;
    std::uint32_t unknown_masses = 0;

    Totals operator+(const Totals& other) const {
      return {mass + other.mass, variable_sites + other.variable_sites,
              unknown_masses + other.unknown_masses};
    }
    Totals operator-(const Totals& other) const {
      return {mass - other.mass, variable_sites - other.variable_sites,
              unknown_masses - other.unknown_masses};
    }
  };

  ChainSums(const Alphabet& alphabet, bool counts_variable_sites);

  /// Positions count from the start of `stretch`.
  void cover(std::string_view stretch, bool ends_protein);

  /// Added to `tails()[end]`, it gives the totals of the peptide from `begin` up to `end`.
  [[nodiscard]] Totals head(std::size_t begin, bool starts_protein) const {
    return letters_[letterIndex(stretch_[begin])].opening[starts_protein ? 1 : 0] - before_[begin];
  }
  [[nodiscard]] std::span<const Totals> tails() const { return tails_; }

 private:
  struct Letter {
    Totals residue;
    /// What the termini add where the letter is first, with the water, and where it is last. The
    /// index is 1 for a protein's terminus.
    std::array<Totals, 2> opening;
    std::array<Totals, 2> closing;
  };

  std::array<Letter, kLetters> letters_;
  std::string_view stretch_;
  /// The totals of the residues before each position.
  std::vector<Totals> before_;
  /// The same with the C-terminus of a peptide that ends there.
  std::vector<Totals> tails_;
};

}  // namespace prefilter
