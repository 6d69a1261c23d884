#include "input/database_loader.h"

#include "input/fasta_reader.h"

namespace prefilter {
namespace {

// A smaller database fits where a thread's buffers will be. It is left to the plan of pieces, which
// names a budget that holds the peptides too.
constexpr std::uint64_t kLeastBytesToCheck = 48 * kMebibyte;

}  // namespace

ProteinDatabase loadDatabase(const std::string& path, const DecoyOptions& decoys,
                             const HostBudget& budget, const Warn& warn) {
  std::uint64_t tagged = 0;
  DatabaseSize size = measureFasta(path, [&](std::string_view accession) {
    tagged += looksLikeDecoy(accession, decoys.tag) ? 1 : 0;
  });
  if (decoys.mode == DecoyMode::kGenerate ||
      (decoys.mode == DecoyMode::kAuto && !isOnMany(tagged, size.proteins))) {
    size = {2 * size.proteins, 2 * size.residues, 2 * size.header_bytes};
  }
  if (size.bytes() > kLeastBytesToCheck) budget.require(size.bytes(), "the database alone");
  return readFasta(path, warn, size);
}

}  // namespace prefilter
