#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "search/spectrum_store.h"

namespace prefilter {

/// What stands for the files of a run. Python loads each when its turn comes.
struct SpectraInputs {
  std::vector<std::string> names;
  std::function<std::shared_ptr<SpectrumList>(std::size_t input)> load;
};

/// `inputs` must outlive it.
OpenInput loadedSpectra(const SpectraInputs& inputs);

}  // namespace prefilter
