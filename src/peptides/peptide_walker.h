#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "peptides/alphabet.h"
#include "peptides/peptide_modifier.h"
#include "peptides/search_space.h"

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

/// Visits the peptides of proteins at a constant cost each, whatever their length, so that a pass
/// over the database for one range of masses is cheap. Each thread needs its own.
class PeptideWalker {
 public:
  explicit PeptideWalker(const SearchSpace& space)
      : space_(space),
        digester_(space.chemistry.cleavage, space.digestion),
        sums_(space.alphabet, space.modification_limits.max_variable_modifications > 0),
        modifier_(space.alphabet, space.modification_limits),
        wanted_(kWantedPerBatch + space.digestion.max_length) {}

  /// Asks `wants(product)` once for each peptide, and later calls `visit(product)` for those
  /// wanted, in the order of the positions. Returns the number of peptides that were left out for a
  /// residue of unknown mass.
  template <typename Wants, typename Visit>
  std::uint64_t walk(std::size_t first_protein, std::size_t end_protein, Wants wants, Visit visit) {
    std::uint64_t unknown = 0;
    for (std::size_t protein = first_protein; protein < end_protein; ++protein) {
      forEachChain(space_.database.sequence(protein),
                   [&](std::string_view chain) { unknown += walkChain(chain, wants, visit); });
    }
    return unknown;
  }

  /// Calls `visit(symbols, mass)` for the peptide, plain and modified in each way. Only for use
  /// within walk()'s `visit`. Returns false if the limit left some out.
  template <typename Visit>
  bool forEachModified(const DigestProduct& peptide, Visit visit) {
    return modifier_.generate(peptide, visit);
  }

 private:
  /// So that a stretch stays in the cache, however long a chain is.
  static constexpr std::size_t kStartsPerStretch = 512;
  static constexpr std::size_t kWantedPerBatch = 512;

  /// Where a peptide lies in its chain.
  struct Bounds {
    Digester::Offset begin;
    Digester::Offset end;
  };

  /// Which peptides are wanted can be a coin toss, so they are gathered without a branch, and
  /// visited in batches.
  template <typename Wants, typename Visit>
  [[gnu::flatten]] std::uint64_t walkChain(std::string_view chain, const Wants wants,
                                           const Visit visit) {
    const auto chain_position =
        static_cast<Position>(chain.data() - space_.database.residues().data());
    Bounds* const batch = wanted_.data();
    Bounds* batch_end = batch;
    std::uint64_t unknown = 0;
    // The stretch is the chain from `origin` up to `covered`.
    std::size_t origin = 0;
    std::size_t covered = 0;
    std::span<const ChainSums::Totals> tails;
    // Peptides that begin below this start the protein: at 0, and at 1 after a clipped methionine.
    std::size_t terminal_starts = 0;

    const auto headAt = [&](std::size_t begin) {
      return sums_.head(begin - origin, begin < terminal_starts);
    };
    const auto peptideAt = [&](Bounds bounds, ChainSums::Totals head) {
      const ChainSums::Totals whole = head + tails[bounds.end - origin];
      return DigestProduct{{&chain[bounds.begin], bounds.end - bounds.begin},
                           chain_position + bounds.begin,
                           chain_position + chain.size() - bounds.end,
                           bounds.begin < terminal_starts,
                           bounds.end == chain.size(),
                           whole.mass,
                           whole.variable_sites};
    };
    const auto visitBatch = [&] {
      for (const Bounds bounds : std::span(batch, std::exchange(batch_end, batch))) {
        visit(peptideAt(bounds, headAt(bounds.begin)));
      }
    };

    digester_.digest(chain, [&](const Digester::Start& start) {
      const bool is_covered = start.ends.back() <= covered;
      if (!is_covered || batch_end >= batch + kWantedPerBatch) visitBatch();
      if (!is_covered) {
        origin = start.begin;
        covered = std::min(chain.size(), origin + kStartsPerStretch + space_.digestion.max_length);
        const std::string_view stretch = chain.substr(origin, covered - origin);
        modifier_.cover(stretch);
        sums_.cover(stretch, covered == chain.size());
        tails = sums_.tails();
      }
      if (start.is_protein_terminus) terminal_starts = start.begin + 1;
      const ChainSums::Totals head = headAt(start.begin);
      std::span<const Digester::Offset> ends = start.ends;
      while (!ends.empty() && (head + tails[ends.back() - origin]).unknown_masses > 0) {
        ends = ends.first(ends.size() - 1);
        ++unknown;
      }
      for (const Digester::Offset end : ends) {
        *batch_end = {start.begin, end};
        batch_end += static_cast<std::size_t>(wants(peptideAt({start.begin, end}, head)));
      }
    });
    visitBatch();
    return unknown;
  }

  const SearchSpace& space_;
  Digester digester_;
  ChainSums sums_;
  PeptideModifier modifier_;
  std::vector<Bounds> wanted_;
};

}  // namespace prefilter
