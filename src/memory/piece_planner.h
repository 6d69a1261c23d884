#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "candidates/census.h"
#include "common/binning.h"
#include "memory/host_budget.h"
#include "options/search_options.h"

namespace prefilter {

/// Whether the list of all forms fits the budget, whichever engine will be used.
bool canListAllForms(const SearchSpace& space, const Census& census, const HostBudget& budget);

/// Cuts the peptides into pieces by mass that fit the memory budgets.
class PiecePlanner {
 public:
  /// Throws InvalidOption, naming the least budget that would do, if some bucket alone is too
  /// large.
  PiecePlanner(const SearchSpace& space, const Census& census, const SearchOptions& options,
               const HostBudget& budget, const std::string& engine);

  /// The longest piece that starts at the first wanted bucket from `begin` on and ends with a
  /// wanted one; empty if there is none. It goes by what the GPU has free now, which others may
  /// change.
  [[nodiscard]] Piece next(std::size_t begin, const std::vector<bool>& wanted) const;

  /// All pieces, as things stand now.
  [[nodiscard]] std::vector<Piece> plan(const std::vector<bool>& wanted) const;

  [[nodiscard]] std::uint64_t hostBytesPerPiece() const { return host_bytes_; }

 private:
  [[nodiscard]] std::uint64_t ionsOf(FormCount count) const;
  [[nodiscard]] std::uint64_t indexBytes(FormCount count, std::size_t last_bucket) const;
  [[nodiscard]] std::uint64_t hostBytes(FormCount count, std::size_t last_bucket) const;

  const Census& census_;
  const SearchOptions& options_;
  std::size_t ion_series_;
  Binning binning_;
  bool on_gpu_;
  bool has_host_matrix_;
  std::uint64_t host_bytes_ = 0;
};

}  // namespace prefilter
