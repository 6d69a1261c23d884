#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/shared/digest_rule.h"
#include "peptides/search_space.h"

namespace prefilter {

Protease proteaseOf(const SearchSpace& space);
DigestRule digestRuleOf(const SearchSpace& space);

/// Running totals along a window of a chain, in one channel. They make a peptide's cost the same
/// whatever its length, where a ResidueScanner reads every residue from every start.
class ResidueTables {
 public:
  /// So that the tables stay in the cache, however long a chain is.
  static constexpr std::size_t kStarts = 512;

  /// Answers as a ResidueScanner does. Starts must ascend, since a peptide's termini borrow the
  /// symbols of its neighbours.
  class Reader {
   public:
    Reader(ResidueTables& tables, std::size_t start)
        : tables_(tables),
          start_(start),
          next_site_(&tables.sites_[tables.before_[start].sites]),
          borrowed_(&tables.symbols_[start]),
          peptide_(borrowed_) {}
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { *borrowed_ = lent_; }

    [[nodiscard]] std::uint32_t cutAfter(std::uint32_t length, std::uint32_t /*longest*/) const {
      return length + tables_.before_[start_ + length].to_cut;
    }

    GrowingPeptide& growTo(std::uint32_t length) {
      *borrowed_ = lent_;
      borrowed_ = peptide_.symbols + length + 1;
      lent_ = *borrowed_;
      const Totals& head = tables_.before_[start_];
      const Totals& tail = tables_.before_[start_ + length];
      peptide_.mass = tail.mass - head.mass;
      peptide_.has_unknown_mass = tail.unknown_masses != head.unknown_masses;
      for (; *next_site_ < start_ + length; ++next_site_)
        peptide_.addSite(*next_site_ - start_ + 1);
      return peptide_;
    }

   private:
    ResidueTables& tables_;
    std::size_t start_;
    const std::uint16_t* next_site_;
    Symbol* borrowed_;
    Symbol lent_ = 0;
    GrowingPeptide peptide_;
  };

  /// `window` has up to kStarts starts, and the residues that their peptides may reach.
  void cover(std::string_view window, const DigestRule& rule, const Channel& channel);

 private:
  static constexpr std::size_t kRoom = kStarts + kLongestPeptide + 2;

  /// Of the residues before a position, and how far the next cut after it is.
  struct Totals {
    Mass mass = 0;
    std::uint16_t unknown_masses = 0;
    std::uint16_t sites = 0;
    std::uint16_t to_cut = 0;
  };

  std::array<Totals, kRoom> before_{};
  /// The residues with variable choices, and then kRoom.
  std::array<std::uint16_t, kRoom> sites_{};
  /// One further on than their residues.
  std::array<Symbol, kRoom> symbols_{};
};

/// Digests proteins on the host. Threads may share it.
class Digester {
 public:
  explicit Digester(const SearchSpace& space) : space_(space), rule_(digestRuleOf(space)) {}

  /// Calls `visit(symbols, mass, position)` for each occurrence within `partition` that starts
  /// from `begin` on and before `end`, in the order of the positions.
  template <typename Visit>
  // NOLINTNEXTLINE(modernize-use-nodiscard): only the first pass counts the losses
  DigestionLosses digest(Position begin, Position end, Partition partition, Visit visit) const {
    std::vector<ResidueTables> tables(space_.alphabet.channels().size());
    DigestionLosses losses;
    for (Position origin = begin; origin < end;) {
      const std::size_t most_starts = std::min<std::size_t>(ResidueTables::kStarts, end - origin);
      std::string_view window =
          space_.database.residues().substr(origin, most_starts + space_.digestion.max_length);
      window = window.substr(0, window.find(kChainEnd));
      const std::size_t starts = std::min(most_starts, window.size());
      digestWindow(window, origin, starts, tables, partition, losses, visit);
      origin += std::max<std::size_t>(starts, 1);
    }
    return losses;
  }

 private:
  template <typename Visit>
  [[gnu::flatten]] void digestWindow(std::string_view window, Position origin, std::size_t starts,
                                     std::span<ResidueTables> tables, Partition partition,
                                     DigestionLosses& losses, const Visit visit) const {
    const std::span<const Channel> channels = space_.alphabet.channels();
    for (std::size_t i = 0; i < channels.size(); ++i) tables[i].cover(window, rule_, channels[i]);
    for (std::size_t start = 0; start < starts; ++start) {
      forEachOccurrenceFrom(
          &window[start], rule_, channels, partition, losses,
          [&](std::size_t channel) { return ResidueTables::Reader(tables[channel], start); },
          [&](std::span<const Symbol> symbols, Mass mass) {
            visit(symbols, mass, origin + start);
          });
    }
  }

  const SearchSpace& space_;
  DigestRule rule_;
};

}  // namespace prefilter
