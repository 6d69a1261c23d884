#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "options/search_options.h"
#include "spectra/spectrum_limit.h"

namespace prefilter {

inline constexpr std::uint64_t kMebibyte = 1U << 20;

/// How the host's memory is divided: a fifth at most each for the threads' buffers and for the
/// spectra with their hits, and the rest for the program, the proteins and one piece of peptides.
class HostBudget {
 public:
  HostBudget(std::uint64_t bytes, const SearchOptions& options);

  /// What -memory:host_mb allows, or for 0 most of what is free.
  static HostBudget of(const SearchOptions& options);

  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  /// As many as the options ask for, or fewer if their buffers would not fit.
  [[nodiscard]] unsigned threads() const { return threads_; }
  /// The most that are searched together. Three such rounds are in memory at a time: one is read,
  /// one searched and one written.
  [[nodiscard]] SpectrumLimit round() const { return round_; }

  /// What is left for a piece beside `other_bytes`, which may be nothing.
  [[nodiscard]] std::uint64_t leftBeside(std::uint64_t other_bytes) const;

  /// Throws InvalidOption, naming the least budget that would do, unless `other_bytes` fit.
  void require(std::uint64_t other_bytes, std::string_view what = "this search") const;

 private:
  const SearchOptions* options_;
  std::uint64_t bytes_;
  unsigned threads_;
  SpectrumLimit round_;
  std::uint64_t taken_;
};

}  // namespace prefilter
