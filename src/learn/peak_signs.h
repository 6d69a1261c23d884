// What the peaks say of a run without any peptide, which holds when wrong settings identify
// nothing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "spectra/spectrum.h"

namespace prefilter {

enum class Reporter { kNone, kTmt, kItraq };

struct PeakSigns {
  Resolution resolution = Resolution::kUnknown;
  /// The usual error of the y1 ions of lysine and arginine.
  std::optional<double> fragment_error_ppm{};
  /// By how much the precursors usually exceed the sum of two complementary fragments.
  std::optional<double> precursor_excess_ppm{};
  /// Whether many spectra have the y1 ion of a plain lysine or arginine.
  bool looks_tryptic = false;
  /// The isobaric tag whose reporter ions many spectra have.
  Reporter reporter = Reporter::kNone;
  /// UniMod's title of the chemical label on the y1 ion of many spectra, or empty.
  std::string_view lysine_label{};
};

/// Counts in one sweep over each spectrum's peaks. It only adds, so their order does not matter.
class PeakGauge {
 public:
  explicit PeakGauge(unsigned threads) : tallies_(threads) {}

  void add(std::span<const PreparedSpectrum> spectra);
  [[nodiscard]] PeakSigns signs() const;

  /// Errors in steps of 1 ppm, with 0 in the middle.
  using ErrorCounts = std::array<std::uint64_t, 601>;

  struct alignas(64) Tally {
    /// The spectra that state each Resolution.
    std::array<std::uint64_t, 3> stated{};
    /// Pairs of peaks that lie one leucine apart, to within each of five margins.
    std::array<std::uint64_t, 5> spacings{};
    /// The spectra with each Reporter, and with each label on lysine.
    std::array<std::uint64_t, 3> reporters{};
    std::array<std::uint64_t, 6> lysine_labels{};
    ErrorCounts y1_errors{};
    ErrorCounts precursor_excesses{};
  };

 private:
  /// One for each thread.
  std::vector<Tally> tallies_;
};

}  // namespace prefilter
