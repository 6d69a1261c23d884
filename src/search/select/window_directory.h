#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "spectra/precursor_windows.h"

namespace prefilter {

/// Finds the spectra that a mass competes for.
class WindowDirectory {
 public:
  WindowDirectory(std::span<const PreparedSpectrum> spectra, const PrecursorWindows& windows) {
    for (std::size_t i = 0; i < spectra.size(); ++i) {
      windows.forEachRange(spectra[i], [&](MassRange masses) { windows_.push_back({masses, i}); });
    }
    std::ranges::sort(windows_, {}, [](const Window& window) { return window.masses.low; });
    Mass next = kAllMasses.low >> kSliverBits;
    for (const Window& window : windows_) {
      const Mass last = window.masses.high >> kSliverBits;
      next = std::max({next, window.masses.low >> kSliverBits, last - Mass{kSlivers}});
      for (; next <= last; ++next) is_covered_[static_cast<std::size_t>(next) % kSlivers] = 1;
    }
    windows_.push_back({{kAllMasses.high, kAllMasses.high}, 0});

    for (std::uint32_t i = 0; i < windows_.size(); ++i) {
      const std::size_t steps = stepOf(windows_[i].masses.high) + 1;
      if (steps > first_windows_.size()) first_windows_.resize(steps, i);
    }
  }

  /// False for most masses that no window holds.
  [[nodiscard]] bool mayHold(Mass mass) const { return is_covered_[sliverOf(mass)] != 0; }

  /// Calls `visit(spectrum)` for each window that holds `mass`.
  template <typename Visit>
  void forEachSpectrum(Mass mass, Visit visit) const {
    for (const Window* window = &windows_[first_windows_[stepOf(mass)]]; window->masses.low <= mass;
         ++window) {
      if (mass <= window->masses.high) visit(window->spectrum);
    }
  }

 private:
  struct Window {
    MassRange masses;
    std::size_t spectrum;
  };

  /// Slivers of 8 mDa. Masses that lie 8.8 kDa apart share one.
  static constexpr int kSliverBits = 23;
  static constexpr std::size_t kSlivers = 1U << 20;
  /// Steps of 34 mDa. The first and the last also take whatever lies beyond them.
  static constexpr int kStepBits = 25;
  static constexpr Mass kSteps = Mass{1} << 18;

  static std::size_t sliverOf(Mass mass) {
    return static_cast<std::size_t>(mass >> kSliverBits) % kSlivers;
  }

  static std::size_t stepOf(Mass mass) {
    return static_cast<std::size_t>(std::clamp<Mass>(mass >> kStepBits, 0, kSteps - 1));
  }

  /// Ascending by their low ends. The last lies above every mass.
  std::vector<Window> windows_;
  /// For each step, the first window that does not end before it.
  std::vector<std::uint32_t> first_windows_;
  /// Bytes, since a bit takes twice the instructions to test.
  std::vector<std::uint8_t> is_covered_ = std::vector<std::uint8_t>(kSlivers);
};

}  // namespace prefilter
