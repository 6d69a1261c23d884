#include "shortlist/window_directory.h"

namespace prefilter {

WindowDirectory::WindowDirectory(std::span<const Spectrum* const> spectra,
                                 const PrecursorWindows& windows) {
  for (std::size_t i = 0; i < spectra.size(); ++i) {
    windows.forEachRange(*spectra[i], [&](MassRange masses) { windows_.push_back({masses, i}); });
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

}  // namespace prefilter
