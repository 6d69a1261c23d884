#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "options/job.h"
#include "search/spectrum_store.h"

namespace prefilter {

/// What stands for the files of a run. Python is asked for each when its turn comes, and has null
/// for a file.
struct SpectraInputs {
  std::vector<std::filesystem::path> names;
  /// Those that the spectra come from.
  std::vector<std::filesystem::path> files;
  std::function<std::shared_ptr<SpectrumList>(std::size_t input)> load;
};

/// `inputs` must outlive it.
OpenInput loadedSpectra(const SpectraInputs& inputs, const Job& job);

}  // namespace prefilter
