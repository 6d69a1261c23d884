#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/engine.h"
#include "kernels/shared/digest_rule.h"
#include "peptides/mass_histogram.h"
#include "peptides/peptide_store.h"
#include "peptides/search_space.h"

namespace prefilter {

/// Holds the proteins on the GPU, and counts, lists, sorts and merges their peptides there. Its
/// tables are the host's to the byte, and the host sees only the rows of hits. Throws EngineError.
class GpuDigester {
 public:
  /// Offsets within a partition have 32 bits.
  static constexpr std::uint64_t kMostSymbols = 0xFFFF'FFFF;

  /// Null in a build without CUDA. Only to be called after a successful probe of a GPU engine.
  static std::unique_ptr<GpuDigester> make(const SearchSpace& space,
                                           const EngineSettings& settings);

  /// The GPU memory that the digester itself takes.
  static std::uint64_t bytesOf(const SearchSpace& space) {
    return space.database.residues().size() + sizeof(DigestRule) +
           space.alphabet.channels().size_bytes() + sizeof(MassFilter) +
           kBuckets * sizeof(PeptideCount);
  }

  /// The most that a partition takes: while it is sorted, or beside a copy of all its rows.
  static std::uint64_t bytesOf(PeptideCount count) {
    constexpr std::uint64_t kBytesPerOccurrence = 80;
    constexpr std::uint64_t kScratchBytes = 1U << 20;
    return count.peptides * kBytesPerOccurrence + 2 * count.symbols + kScratchBytes;
  }

  virtual ~GpuDigester() = default;

  /// From now on, leaves out most of the peptides whose masses lie in none of these ranges.
  virtual void restrictTo(std::vector<MassRange> ranges) = 0;

  [[nodiscard]] virtual MassHistogram count() = 0;

  /// `count` is what the histogram has for the partition.
  [[nodiscard]] virtual std::unique_ptr<PeptideStore> build(Partition partition,
                                                            PeptideCount count) = 0;
};

}  // namespace prefilter
