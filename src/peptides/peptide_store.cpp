#include "peptides/peptide_store.h"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "peptides/chemistry/fragments.h"

namespace prefilter {
namespace {

class HostStore final : public PeptideStore {
 public:
  HostStore(PeptideTable table, unsigned threads)
      : table_(std::make_shared<PeptideTable>(std::move(table))), threads_(threads) {}

  [[nodiscard]] Extent size() const override { return startOfRow(table_->size()); }

  [[nodiscard]] std::vector<Extent> startsOf(std::span<const Mass> masses) const override {
    constexpr std::size_t kMassesPerTask = 4096;
    std::vector<Extent> starts(masses.size());
    parallelForBlocks(masses.size(), kMassesPerTask, threads_, [&](std::size_t i, std::size_t end) {
      for (const BigVector<Mass>& all = table_->masses; i < end; ++i) {
        starts[i] = startOfRow(std::ranges::lower_bound(all, masses[i]) - all.begin());
      }
    });
    return starts;
  }

  [[nodiscard]] PeptideMatrix matrix(const RowRule& rule) const override {
    return peptideMatrix(*table_, rule);
  }

  [[nodiscard]] std::shared_ptr<const PeptideTable> fetch(
      std::span<HitList> /*lists*/) const override {
    return table_;
  }

 private:
  [[nodiscard]] Extent startOfRow(std::size_t row) const {
    return {row, table_->symbol_offsets[row], table_->position_offsets[row]};
  }

  std::shared_ptr<const PeptideTable> table_;
  unsigned threads_;
};

}  // namespace

std::unique_ptr<PeptideStore> storeOnHost(PeptideTable table, unsigned threads) {
  return std::make_unique<HostStore>(std::move(table), threads);
}

}  // namespace prefilter
