#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "kernels/shared/digest_rule.h"
#include "peptides/search_space.h"

namespace prefilter {

Protease proteaseOf(const SearchSpace& space);
DigestRule digestRuleOf(const SearchSpace& space);

/// Where an occurrence begins, and where it would if its chain were reversed.
struct MirroredPositions {
  Position own = 0;
  Position mirrored = 0;
};

/// Digests proteins on the host. Threads may share it.
class Digester {
 public:
  explicit Digester(const SearchSpace& space) : space_(space), rule_(digestRuleOf(space)) {}

  /// Calls `visit(symbols, mass, positions)` for each occurrence within `partition`, in the order
  /// of the positions.
  template <typename Visit>
  [[gnu::flatten]] DigestionLosses digest(std::size_t first_protein, std::size_t end_protein,
                                          Partition partition, Visit visit) const {
    const char* const residues = space_.database.residues().data();
    const std::span<const Channel> channels = space_.alphabet.channels();
    DigestionLosses losses;
    const auto digestChain = [&](std::string_view chain) {
      const auto begin = static_cast<Position>(chain.data() - residues);
      const Position end = begin + chain.size();
      for (Position own = begin; own < end; ++own) {
        forEachOccurrenceFrom(residues + own, rule_, channels, partition, losses,
                              [&](std::span<const Symbol> symbols, Mass mass) {
                                const Position own_end = own + symbols.size() - 2;
                                visit(symbols, mass, MirroredPositions{own, begin + end - own_end});
                              });
      }
    };
    for (std::size_t protein = first_protein; protein < end_protein; ++protein) {
      forEachChain(space_.database.sequence(protein), digestChain);
    }
    return losses;
  }

 private:
  const SearchSpace& space_;
  DigestRule rule_;
};

}  // namespace prefilter
