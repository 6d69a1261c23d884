// What a peak says for an ion. Each ion of a peptide shows with some probability, and if it does,
// strong peaks are likelier to be it than weak ones. Against a wrong peptide, whose ions fall
// anywhere, that gives the odds of each match and the cost of each miss.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "peptides/chemistry/chemistry.h"
#include "spectra/fragment_options.h"
#include "spectra/spectrum.h"

namespace prefilter {

/// What an ion holds beside its own residues.
enum class IonLoad { kPlain, kPartner, kStub };

class FragmentEvidence {
 public:
  /// Weaker ones add next to nothing.
  static constexpr std::size_t kMostPeaks = 512;

  struct Series {
    IonType type;
    /// The ion's neutral mass less that of its residues.
    double offset;
    /// The probability that an ion shows, by IonLoad.
    std::array<float, 3> presence;
  };

  /// A peak at one charge. A peak without isotopes has several, since it has not shown its own.
  struct Reading {
    /// Neutral, as all masses here.
    double daltons = 0;
    double tolerance = 0;
    /// How much likelier a right ion that shows is to fall here than a wrong one: without the
    /// partner, and with it.
    std::array<float, 2> odds{};
    /// Among peaks().
    std::uint16_t peak = 0;

    [[nodiscard]] float oddsFor(IonLoad load) const {
      return odds[load == IonLoad::kPartner ? 1 : 0];
    }
  };

  struct Found {
    /// 0 if there is no peak.
    float odds = 0;
    std::uint16_t peak = 0;
  };

  FragmentEvidence(const Chemistry& chemistry, const FragmentOptions& options, std::size_t stubs)
      : chemistry_(chemistry), options_(options), stubs_(stubs) {}

  /// `charge` is the highest that the precursor may have. No ion beyond `most_daltons` is found.
  void assign(const PreparedSpectrum& spectrum, int charge, double most_daltons);

  [[nodiscard]] std::span<const Series> series() const { return series_; }
  /// Strongest first.
  [[nodiscard]] std::span<const WeightedPeak> peaks() const { return peaks_; }
  /// Ascending by mass.
  [[nodiscard]] std::span<const Reading> readings() const { return readings_; }
  /// The reading within the tolerance that has the best odds, given its error.
  [[nodiscard]] Found find(double daltons, IonLoad load) const;

 private:
  void chooseSeries(Activation activation);
  void readPeak(std::size_t rank, int charge, double most_daltons);
  void turnWeightsIntoOdds(double precursor_daltons);

  const Chemistry& chemistry_;
  const FragmentOptions& options_;
  std::size_t stubs_;
  std::vector<Series> series_;
  std::vector<WeightedPeak> peaks_;
  std::vector<Reading> readings_;
  std::vector<std::array<double, 2>> weights_before_;
  /// For each whole dalton, the first reading that reaches it.
  std::vector<std::uint16_t> first_reading_;
};

}  // namespace prefilter
