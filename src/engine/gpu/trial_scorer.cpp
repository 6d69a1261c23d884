#include <algorithm>
#include <array>
#include <stdexcept>

#include "engine/engine_table.h"
#include "engine/gpu/buffers.h"
#include "engine/gpu/device.h"
#include "kernels/trial_scores.h"

namespace prefilter::gpu {
namespace {

constexpr std::size_t kTrialsPerLaunch = 32'768;

/// All in one allocation, since the threads of a search take turns to allocate.
struct TrialMemory {
  std::array<MatchRule, 1> rule;
  std::array<TrialSpectrum, TrialInputs::kMostSpectra> spectra;
  std::array<PeakReading, TrialInputs::kMostReadings> readings;
  std::array<Symbol, TrialInputs::kMostSymbols> symbols;
  std::array<Trial, kTrialsPerLaunch> trials;
  std::array<float, kTrialsPerLaunch> scores;
  /// Enough for 2,500 threads with the b and y ions of 50 residues.
  std::array<BondNote, 131'072> bonds;
  std::array<IonWithPeak, 524'288> ions;
};
static_assert(sizeof(TrialMemory) <= TrialScorer::kGpuBytes);

class GpuTrialScorer final : public TrialScorer {
 public:
  GpuTrialScorer(const MatchRule& rule, int device)
      : device_(device), are_labile_(rule.has_labile_symbols) {
    memory_.reserve(1);
    send({&rule, 1}, memory().rule);
  }

  void score(const TrialInputs& inputs, std::span<const Trial> trials,
             std::span<float> scores) override {
    selectDevice(device_);
    const TrialInputs sent{send(inputs.spectra, memory().spectra),
                           send(inputs.readings, memory().readings),
                           send(inputs.symbols, memory().symbols)};
    for (std::size_t first = 0; first < trials.size(); first += kTrialsPerLaunch) {
      const std::size_t count = std::min(kTrialsPerLaunch, trials.size() - first);
      const std::span<const Trial> part = trials.subspan(first, count);
      scoreTrials(memory().rule.data(), sent, send(part, memory().trials),
                  scratchFor(part, inputs.spectra), memory().scores.data(), stream_.get());
      // The copy would wait too, but on a core that the other stages need.
      stream_.finish();
      copyToHost(memory().scores.data(), scores.subspan(first, count), stream_);
    }
  }

 private:
  /// The host only takes addresses in it.
  [[nodiscard]] TrialMemory& memory() const { return *memory_.data(); }

  template <typename T, std::size_t kRoom>
  std::span<const T> send(std::span<const T> values, std::array<T, kRoom>& place) const {
    if (values.size() > kRoom) throw std::length_error("the inputs of some trials are too many");
    copyToDevice(values, place.data(), stream_);
    return {place.data(), values.size()};
  }

  [[nodiscard]] ScratchOfThreads scratchFor(std::span<const Trial> trials,
                                            std::span<const TrialSpectrum> spectra) const {
    std::size_t bonds = 1;
    std::size_t ions = 1;
    for (const Trial& trial : trials) {
      bonds = std::max<std::size_t>(bonds, trial.symbol_count);
      ions = std::max(ions, IonScratch::ionsFor(trial.symbol_count,
                                                spectra[trial.spectrum].series.count, are_labile_));
    }
    return {{memory().bonds.data(), memory().ions.data()},
            std::min({trials.size(), memory().bonds.size() / bonds, memory().ions.size() / ions}),
            bonds,
            ions};
  }

  int device_;
  bool are_labile_;
  Stream stream_{Stream::Priority::kUrgent};
  DeviceBuffer<TrialMemory> memory_;
};

}  // namespace
}  // namespace prefilter::gpu

std::unique_ptr<prefilter::TrialScorer> prefilter::makeGpuTrialScorer(
    const MatchRule& rule, const EngineSettings& settings) {
  gpu::selectDevice(settings.gpu_device);
  return std::make_unique<gpu::GpuTrialScorer>(rule, settings.gpu_device);
}
