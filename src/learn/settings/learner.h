// The learn stage: probes on a sample of the spectra find the options that were not given.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "learn/settings/probe.h"

namespace prefilter {

struct LearningTask {
  const OptionValues& given;
  const Settings& settings;
  const ChemistryCatalogue& catalogue;
  /// Learning may reorder it.
  SpectrumSample& sample;
  /// Of the inputs.
  std::span<const std::string> names;
  std::function<ChosenEngine()> engine;
  /// Of the given options and the space, which then stays as it is.
  Pass* kept_pass = nullptr;
  /// Whether the peptides must stay as they are, as they must with a kept pass.
  bool keeps_space = false;
};

/// Unless a pass is kept, `space` gets the learned peptides and their decoys.
LearnedOptions learnOptions(const LearningTask& task, SearchSpace& space);

}  // namespace prefilter
