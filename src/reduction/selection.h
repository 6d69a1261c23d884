#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "candidates/peptide_table.h"
#include "candidates/search_space.h"
#include "output/output_file.h"
#include "reduction/chance_model.h"
#include "reduction/selection_options.h"

namespace prefilter {

/// A whole protein or a peptide, as a stretch of the database's residues.
struct Entry {
  Place place = 0;
  std::size_t length = 0;

  auto operator<=>(const Entry&) const = default;
};

/// Decides which entries the reduced database holds. It never asks whether a hit is a target or a
/// decoy, and keeps or drops the two of a pair together, so that the next search's FDR holds.
class Selection {
 public:
  /// What is kept is known only after the last spectrum, so the hits wait on disk beside `path`.
  Selection(const SearchSpace& space, const SelectionOptions& options, std::size_t top_hits,
            const std::string& path)
      : space_(space), options_(options), top_hits_(top_hits), nominees_(path) {}

  /// One list for each spectrum, searched at least ChanceModel::kDepth deep.
  void add(std::span<const HitList> lists, const PeptideTable& peptides);

  /// In the database's order, with at most `most_in_memory` of them held at a time.
  void forEachEntry(const std::function<void(Entry)>& visit, std::size_t most_in_memory = 1U << 20);

  [[nodiscard]] EntryLevel level() const { return options_.level; }

 private:
  /// In no order, and some more than once.
  void forEachKept(const std::function<void(Entry)>& visit);
  [[nodiscard]] Entry wholeProtein(std::size_t protein) const;
  [[nodiscard]] double leastLead() const;
  [[nodiscard]] Entry counterpart(Entry peptide, std::size_t protein, std::size_t partner) const;

  const SearchSpace& space_;
  SelectionOptions options_;
  std::size_t top_hits_;
  ChanceModel chance_;
  Spool nominees_;
  std::uint64_t hits_ = 0;
  std::uint64_t residues_hit_ = 0;
};

}  // namespace prefilter
