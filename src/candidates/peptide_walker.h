#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "candidates/chain_sums.h"
#include "candidates/occurrence.h"
#include "candidates/search_space.h"

namespace prefilter {

/// Visits the peptides of proteins at a constant cost each, whatever their length, so that a pass
/// over the database for one range of masses is cheap. Each thread needs its own.
class PeptideWalker {
 public:
  explicit PeptideWalker(const SearchSpace& space)
      : space_(space),
        digester_(space.chemistry.cleavage, space.digestion),
        sums_(space.alphabet, space.form_limits.max_variable_modifications > 0),
        generator_(space.alphabet, space.form_limits),
        wanted_(kWantedPerBatch + space.digestion.max_length) {}

  /// Asks `wants(occurrence)` once for each peptide, and later calls `visit(occurrence)` for those
  /// wanted, in the order of the places. Returns the number of peptides that were left out for a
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

  /// Calls `visit(symbols, mass)` for each form of the peptide. Only for use within walk()'s
  /// `visit`. Returns false if the limit left some out.
  template <typename Visit>
  bool forEachForm(const Occurrence& peptide, Visit visit) {
    return generator_.generate(peptide, visit);
  }

 private:
  /// So that a stretch stays in the cache, however long a chain is.
  static constexpr std::size_t kStartsPerStretch = 512;
  static constexpr std::size_t kWantedPerBatch = 512;

  /// Where a peptide lies in its chain.
  struct Bounds {
    Digester::Position begin;
    Digester::Position end;
  };

  /// Which peptides are wanted can be a coin toss, so they are gathered without a branch, and
  /// visited in batches.
  template <typename Wants, typename Visit>
  [[gnu::flatten]] std::uint64_t walkChain(std::string_view chain, const Wants wants,
                                           const Visit visit) {
    const auto chain_place = static_cast<Place>(chain.data() - space_.database.residues().data());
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
      return Occurrence{{&chain[bounds.begin], bounds.end - bounds.begin},
                        chain_place + bounds.begin,
                        chain_place + chain.size() - bounds.end,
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
        generator_.cover(stretch);
        sums_.cover(stretch, covered == chain.size());
        tails = sums_.tails();
      }
      if (start.is_protein_terminus) terminal_starts = start.begin + 1;
      const ChainSums::Totals head = headAt(start.begin);
      std::span<const Digester::Position> ends = start.ends;
      while (!ends.empty() && (head + tails[ends.back() - origin]).unknown_masses > 0) {
        ends = ends.first(ends.size() - 1);
        ++unknown;
      }
      for (const Digester::Position end : ends) {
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
  FormGenerator generator_;
  std::vector<Bounds> wanted_;
};

}  // namespace prefilter
