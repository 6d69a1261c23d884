#include "search/host_budget.h"

#include <algorithm>

#include "base/free_memory.h"
#include "base/text.h"
#include "search/program_bytes.h"

namespace prefilter {
namespace {

// An mzML parser with its vocabularies and a slice, a batch of queries, and a block of output.
constexpr std::uint64_t kBytesPerThread = 32 * kMebibyte;
// The keys that an engine's worker collects for a batch.
constexpr std::uint64_t kThreadBytesPerHit = 4096;
constexpr std::uint64_t kBytesPerSpectrum = 256;
constexpr std::uint64_t kBatchesInMemory = 3;
// Of a spectrum and its hits. Later rounds have fewer spectra, peaks and candidates.
constexpr std::uint64_t kCopiesInRounds = 2;

/// A hit and its peptide, twice while the hits of a partition are merged in.
std::uint64_t bytesPerHit(const Settings& settings) {
  return 128 + 2 * settings.digestion.max_length;
}

/// The precursor windows of a spectrum without a charge, as masses and as rows.
std::uint64_t windowBytes(const PrecursorOptions& precursor) {
  constexpr std::uint64_t kBytesPerWindow = 96;
  const int charges = precursor.max_charge - precursor.min_charge + 1;
  const int kinds = precursor.mode == PrecursorMode::kIsolation ? 2 : 1;
  return kBytesPerWindow * charges * kinds * precursor.isotope_errors.size() *
         (1 + precursor.mass_offsets.size());
}

}  // namespace

std::uint64_t& programBytes() {
  static std::uint64_t bytes = 64 * kMebibyte;
  return bytes;
}

HostBudget::HostBudget(const Settings& settings)
    : is_given_(settings.host_memory_bytes > 0),
      bytes_(is_given_ ? settings.host_memory_bytes : freeHostBytes() / 10 * 9),
      wanted_threads_(settings.threads()),
      indexes_(settings.fragment.ion_trap_daltons > 0 ? 2 : 1),
      bytes_per_thread_(kBytesPerThread + kThreadBytesPerHit * settings.depth()),
      copies_per_spectrum_(settings.hasRounds() ? kCopiesInRounds : 1),
      bytes_per_spectrum_(copies_per_spectrum_ *
                          (kBytesPerSpectrum + windowBytes(settings.precursor) +
                           settings.depth() * bytesPerHit(settings))) {}

unsigned HostBudget::threads() const {
  return static_cast<unsigned>(
      std::clamp<std::uint64_t>(bytes_ / 5 / bytes_per_thread_, 1, wanted_threads_));
}

BatchLimit HostBudget::largestBatch() const {
  // A third is for the peaks of three batches, and the rest for the hits of one and a half: those
  // that are being ranked need no merging.
  const std::uint64_t third = bytes_ / 5 / 3;
  return {.spectra = std::max<std::uint64_t>(1, 4 * third / 3 / bytes_per_spectrum_),
          .peaks = std::max<std::uint64_t>(
              1, third / kBatchesInMemory / copies_per_spectrum_ / sizeof(WeightedPeak))};
}

HostBudget HostBudget::withMorePerThread(std::uint64_t bytes) const {
  HostBudget changed = *this;
  changed.more_per_thread_ += bytes;
  return changed;
}

std::uint64_t HostBudget::leftBeside(std::uint64_t other_bytes) const {
  // Not in whole threads, or a budget that starts one more would leave less than a smaller one.
  const std::uint64_t buffers =
      std::clamp(bytes_ / 5, bytes_per_thread_, wanted_threads_ * bytes_per_thread_);
  const std::uint64_t taken = programBytes() + spoolBytes() + buffers +
                              buffers * more_per_thread_ / bytes_per_thread_ +
                              std::max(bytes_ / 5, kBatchesInMemory * bytes_per_spectrum_);
  return (bytes_ - std::min(bytes_, taken + other_bytes)) / indexes_;
}

std::uint64_t HostBudget::mebibytesFor(std::uint64_t other_bytes) const {
  HostBudget least = *this;
  least.bytes_ = std::max(bytes_, other_bytes) / kMebibyte * kMebibyte;
  while (least.leftBeside(other_bytes) == 0) least.bytes_ += kMebibyte;
  return least.bytes_ / kMebibyte;
}

void HostBudget::require(std::uint64_t other_bytes, std::string_view what,
                         std::string_view advice) const {
  if (leftBeside(other_bytes) > 0) return;
  throw InvalidOption(concat(what, " needs at least -memory:host_mb ", mebibytesFor(other_bytes),
                             ", but ", is_given_ ? "was given " : "finds only ", bytes_ / kMebibyte,
                             is_given_ ? "" : " MiB free", advice));
}

}  // namespace prefilter
