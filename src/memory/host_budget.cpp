#include "memory/host_budget.h"

#include <algorithm>

#include "memory/free_memory.h"
#include "output/text.h"

namespace prefilter {
namespace {

// The program and OpenMS's databases.
constexpr std::uint64_t kProgramBytes = 64 * kMebibyte;
// An mzML parser with its vocabularies and a slice, a batch of queries, and a block of output.
constexpr std::uint64_t kBytesPerThread = 48 * kMebibyte;
// The keys that an engine's worker collects for a batch.
constexpr std::uint64_t kThreadBytesPerHit = 4096;
constexpr std::uint64_t kBytesPerSpectrum = 256;
constexpr std::uint64_t kRoundsInMemory = 3;

/// A hit and its peptide, twice while the hits of a piece are merged in.
std::uint64_t bytesPerHit(const SearchOptions& options) {
  return 128 + 2 * options.digestion.max_length;
}

}  // namespace

HostBudget::HostBudget(std::uint64_t bytes, const SearchOptions& options)
    : options_(&options), bytes_(bytes) {
  const std::uint64_t fifth = bytes / 5;
  const std::uint64_t per_thread = kBytesPerThread + kThreadBytesPerHit * options.depth();
  threads_ =
      static_cast<unsigned>(std::clamp<std::uint64_t>(fifth / per_thread, 1, options.threads()));

  const std::uint64_t per_spectrum = kBytesPerSpectrum + options.depth() * bytesPerHit(options);
  const std::uint64_t half_round = fifth / kRoundsInMemory / 2;
  round_ = {.spectra = std::max<std::uint64_t>(1, half_round / per_spectrum),
            .peaks = std::max<std::uint64_t>(1, half_round / sizeof(Peak))};
  taken_ = kProgramBytes + threads_ * per_thread + std::max(fifth, kRoundsInMemory * per_spectrum);
}

HostBudget HostBudget::of(const SearchOptions& options) {
  return {options.host_memory_bytes > 0 ? options.host_memory_bytes : freeHostBytes() / 10 * 9,
          options};
}

std::uint64_t HostBudget::leftBeside(std::uint64_t other_bytes) const {
  return bytes_ - std::min(bytes_, taken_ + other_bytes);
}

void HostBudget::require(std::uint64_t other_bytes, std::string_view what) const {
  if (leftBeside(other_bytes) > 0) return;
  // A larger budget may start one more thread and so leave less, hence no bisection.
  std::uint64_t least = std::max(bytes_, other_bytes) / kMebibyte;
  while (HostBudget(least * kMebibyte, *options_).leftBeside(other_bytes) == 0) ++least;
  throw InvalidOption(concat(what, " needs at least -memory:host_mb ", least, ", but ",
                             options_->host_memory_bytes > 0 ? "was given " : "finds only ",
                             bytes_ / kMebibyte,
                             options_->host_memory_bytes > 0 ? "" : " MiB free"));
}

}  // namespace prefilter
