// The steps from proteins to a table of peptides in GPU memory, in order.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <span>

#include "kernels/device_table.h"
#include "kernels/shared/digest_rule.h"
#include "kernels/shared/peptide_counts.h"

namespace prefilter::gpu {

struct DeviceProteins {
  const DigestRule* rule;
  std::span<const Channel> channels;
  /// Null for all masses.
  const MassFilter* filter;
  /// As ProteinDatabase has them.
  std::span<const char> residues;
};

/// Symbols lie eight to a word, the first in the highest byte, so that words compare as they do.
inline constexpr std::uint32_t kSymbolsPerWord = 8;

/// What is sorted. Its first symbols settle nearly all ties of mass.
struct ListedOccurrence {
  Mass mass;
  std::uint64_t first_symbols;
  /// Where its other words lie: its position, and then its further symbols.
  std::uint32_t first_word;
  std::uint32_t symbol_count;
};

struct DeviceOccurrences {
  ListedOccurrence* occurrences;
  std::uint64_t* words;
  std::uint32_t count;
};

/// At least the words of these occurrences.
constexpr std::uint64_t wordsOf(PeptideCount count) {
  return count.peptides + count.symbols / kSymbolsPerWord;
}

/// Adds to `by_bucket` and to `losses`.
void countOccurrences(const DeviceProteins& proteins, PeptideCount* by_bucket,
                      DigestionLosses* losses, cudaStream_t stream);

/// Writes them in no order. `cursor` starts at zero.
void listOccurrences(const DeviceProteins& proteins, Partition partition,
                     const DeviceOccurrences& list, std::uint64_t* cursor, cudaStream_t stream);

std::size_t occurrenceSortScratchBytes(std::uint32_t count);
/// By mass, symbols and position.
void sortOccurrences(const DeviceOccurrences& list, std::span<std::byte> scratch,
                     cudaStream_t stream);

/// For each occurrence, the rows and symbols that it adds to a table: none if it repeats the last.
void measureRows(const DeviceOccurrences& list, std::uint32_t* rows, std::uint32_t* symbols,
                 cudaStream_t stream);

/// From the prefix sums of those counts. The table's symbols start as zeros, up to a whole word.
void fillTable(const DeviceOccurrences& list, const std::uint32_t* rows,
               const std::uint32_t* symbols, const DeviceTable& table, cudaStream_t stream);

}  // namespace prefilter::gpu
