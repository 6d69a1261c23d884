#include "kernels/digestion.h"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_merge_sort.cuh>

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

constexpr std::uint32_t kBitsPerSymbol = 8;

__device__ std::uint64_t fetchAndAdd(std::uint64_t* sum, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(sum), amount);
}

__device__ std::uint32_t wordsOfString(std::size_t symbols) {
  return divideRoundingUp(static_cast<std::uint32_t>(symbols), kSymbolsPerWord);
}

/// The symbols of a string's word with this number, padded with zeros.
__device__ std::uint64_t packed(std::span<const Symbol> symbols, std::uint32_t word) {
  std::uint64_t bits = 0;
  for (std::uint32_t i = word * kSymbolsPerWord; i < (word + 1) * kSymbolsPerWord; ++i) {
    bits = bits << kBitsPerSymbol | (i < symbols.size() ? symbols[i] : 0U);
  }
  return bits;
}

__device__ std::uint64_t withBytesReversed(std::uint64_t word) {
  const auto reversed = [](std::uint64_t half) {
    return __byte_perm(static_cast<std::uint32_t>(half), 0, 0x0123);
  };
  return std::uint64_t{reversed(word)} << 32 | reversed(word >> 32);
}

/// The order of the host's sortOccurrences().
struct OccurrenceOrder {
  const std::uint64_t* words;

  /// Negative, zero or positive, as the first peptide comes before, equals or follows the second.
  [[nodiscard]] __device__ int compare(const ListedOccurrence& a, const ListedOccurrence& b) const {
    if (a.mass != b.mass) return a.mass < b.mass ? -1 : 1;
    if (a.first_symbols != b.first_symbols) return a.first_symbols < b.first_symbols ? -1 : 1;
    for (std::uint32_t i = 1; i < wordsOfString(std::min(a.symbol_count, b.symbol_count)); ++i) {
      const std::uint64_t of_a = words[a.first_word + i];
      const std::uint64_t of_b = words[b.first_word + i];
      if (of_a != of_b) return of_a < of_b ? -1 : 1;
    }
    return static_cast<int>(a.symbol_count) - static_cast<int>(b.symbol_count);
  }

  __device__ bool operator()(const ListedOccurrence& a, const ListedOccurrence& b) const {
    const int order = compare(a, b);
    return order != 0 ? order < 0 : words[a.first_word] < words[b.first_word];
  }
};

/// Those that begin at this thread's residue.
template <typename Visit>
__device__ DigestionLosses forEachOwnOccurrence(const DeviceProteins& proteins, Partition partition,
                                                Visit visit) {
  DigestionLosses losses;
  const char* const first = proteins.residues.data() + threadInGrid();
  if (threadInGrid() >= proteins.residues.size() || *first == kChainEnd) return losses;
  const DigestRule& rule = *proteins.rule;
  forEachOccurrenceFrom(
      first, rule, proteins.channels, partition, losses,
      [&](std::size_t channel) { return ResidueScanner(first, rule, proteins.channels[channel]); },
      [&](std::span<const Symbol> symbols, Mass mass) {
        if (proteins.filter == nullptr || proteins.filter->holds(mass)) visit(symbols, mass);
      });
  return losses;
}

__global__ void countOccurrencesKernel(DeviceProteins proteins, PeptideCount* by_bucket,
                                       DigestionLosses* losses) {
  const DigestionLosses own =
      forEachOwnOccurrence(proteins, {}, [&](std::span<const Symbol> symbols, Mass mass) {
        fetchAndAdd(&by_bucket[bucketOf(mass)].peptides, 1);
        fetchAndAdd(&by_bucket[bucketOf(mass)].symbols, symbols.size());
      });
  if (own.unknown_mass > 0) fetchAndAdd(&losses->unknown_mass, own.unknown_mass);
  if (own.capped > 0) fetchAndAdd(&losses->capped, own.capped);
}

/// A block counts its occurrences, takes room for them, and digests again to write them.
__global__ void listOccurrencesKernel(DeviceProteins proteins, Partition partition,
                                      DeviceOccurrences list, std::uint64_t* cursor) {
  // Occurrences count in the upper half, and words in the lower.
  const auto roomFor = [](std::span<const Symbol> symbols) {
    return std::uint64_t{1} << 32 | wordsOfString(symbols.size());
  };
  std::uint64_t room = 0;
  forEachOwnOccurrence(proteins, partition,
                       [&](std::span<const Symbol> symbols, Mass) { room += roomFor(symbols); });

  using Scan = cub::BlockScan<std::uint64_t, kBlockThreads>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ std::uint64_t block_start;
  std::uint64_t next = 0;
  std::uint64_t block_room = 0;
  Scan(scan_storage).ExclusiveSum(room, next, block_room);
  if (threadIdx.x == 0) block_start = fetchAndAdd(cursor, block_room);
  __syncthreads();
  if (room == 0) return;

  next += block_start;
  forEachOwnOccurrence(proteins, partition, [&](std::span<const Symbol> symbols, Mass mass) {
    const auto first_word = static_cast<std::uint32_t>(next);
    list.occurrences[next >> 32] = {mass, packed(symbols, 0), first_word,
                                    static_cast<std::uint32_t>(symbols.size())};
    list.words[first_word] = threadInGrid();
    for (std::uint32_t word = 1; word < wordsOfString(symbols.size()); ++word) {
      list.words[first_word + word] = packed(symbols, word);
    }
    next += roomFor(symbols);
  });
}

__global__ void measureRowsKernel(DeviceOccurrences list, std::uint32_t* rows,
                                  std::uint32_t* symbols) {
  const std::size_t i = threadInGrid();
  if (i > list.count) return;
  const bool opens_row =
      i < list.count && (i == 0 || OccurrenceOrder{list.words}.compare(list.occurrences[i - 1],
                                                                       list.occurrences[i]) != 0);
  rows[i] = opens_row ? 1 : 0;
  symbols[i] = opens_row ? list.occurrences[i].symbol_count : 0;
}

__global__ void fillTableKernel(DeviceOccurrences list, const std::uint32_t* rows,
                                const std::uint32_t* symbols, DeviceTable table) {
  const std::size_t i = threadInGrid();
  if (i > list.count) return;
  const std::uint32_t row = rows[i];
  const bool opens_row = i == list.count || rows[i + 1] > row;
  if (opens_row) {
    table.symbol_offsets[row] = symbols[i];
    table.position_offsets[row] = i;
  }
  if (i == list.count) return;

  const ListedOccurrence occurrence = list.occurrences[i];
  const std::uint64_t* next_word = &list.words[occurrence.first_word];
  table.positions[i] = *next_word;
  if (!opens_row) return;
  table.masses[row] = occurrence.mass;
  // A store costs the same for a word as for a byte. Neighbours share the words at a row's ends.
  auto* target =
      reinterpret_cast<unsigned long long*>(table.symbols) + symbols[i] / kSymbolsPerWord;
  const std::uint32_t shift = symbols[i] % kSymbolsPerWord * kBitsPerSymbol;
  std::uint64_t spilled = 0;
  for (std::uint32_t j = 0; j < wordsOfString(occurrence.symbol_count); ++j) {
    const std::uint64_t word = withBytesReversed(j == 0 ? occurrence.first_symbols : next_word[j]);
    atomicOr(target++, word << shift | spilled);
    spilled = shift == 0 ? 0 : word >> (64 - shift);
  }
  if (spilled != 0) atomicOr(target, spilled);
}

cudaError_t mergeSort(void* scratch, std::size_t& bytes, const DeviceOccurrences& list,
                      cudaStream_t stream) {
  return cub::DeviceMergeSort::SortKeys(scratch, bytes, list.occurrences, list.count,
                                        OccurrenceOrder{list.words}, stream);
}

}  // namespace

void countOccurrences(const DeviceProteins& proteins, PeptideCount* by_bucket,
                      DigestionLosses* losses, cudaStream_t stream) {
  launchThreads(countOccurrencesKernel, proteins.residues.size(), stream, proteins, by_bucket,
                losses);
}

void listOccurrences(const DeviceProteins& proteins, Partition partition,
                     const DeviceOccurrences& list, std::uint64_t* cursor, cudaStream_t stream) {
  launchThreads(listOccurrencesKernel, proteins.residues.size(), stream, proteins, partition, list,
                cursor);
}

std::size_t occurrenceSortScratchBytes(std::uint32_t count) {
  std::size_t bytes = 0;
  check(mergeSort(nullptr, bytes, {nullptr, nullptr, count}, nullptr), "plan a sort");
  return bytes;
}

void sortOccurrences(const DeviceOccurrences& list, std::span<std::byte> scratch,
                     cudaStream_t stream) {
  std::size_t bytes = scratch.size();
  check(mergeSort(scratch.data(), bytes, list, stream), "sort peptides");
}

void measureRows(const DeviceOccurrences& list, std::uint32_t* rows, std::uint32_t* symbols,
                 cudaStream_t stream) {
  launchThreads(measureRowsKernel, std::size_t{list.count} + 1, stream, list, rows, symbols);
}

void fillTable(const DeviceOccurrences& list, const std::uint32_t* rows,
               const std::uint32_t* symbols, const DeviceTable& table, cudaStream_t stream) {
  launchThreads(fillTableKernel, std::size_t{list.count} + 1, stream, list, rows, symbols, table);
}

}  // namespace prefilter::gpu
