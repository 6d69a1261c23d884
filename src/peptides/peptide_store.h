#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "engine/peptide_matrix.h"
#include "peptides/peptide_table.h"

namespace prefilter {

/// A partition's PeptideTable, on the host or on the GPU.
class PeptideStore {
 public:
  virtual ~PeptideStore() = default;

  [[nodiscard]] virtual Extent size() const = 0;

  /// For each mass, where the first row begins that is at least so heavy.
  [[nodiscard]] virtual std::vector<Extent> startsOf(std::span<const Mass> masses) const = 0;

  /// A view of it. Throws InvalidOption if the tolerance is too fine for the heaviest ion.
  [[nodiscard]] virtual PeptideMatrix matrix(const RowRule& rule) const = 0;

  /// A table on the host that has the rows of these hits. They are given its numbers.
  [[nodiscard]] virtual std::shared_ptr<const PeptideTable> fetch(
      std::span<HitList> lists) const = 0;
};

std::unique_ptr<PeptideStore> storeOnHost(PeptideTable table, unsigned threads);

}  // namespace prefilter
