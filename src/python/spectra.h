#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "identify/batch.h"

namespace prefilter {

/// What stands for the files of a run. Python loads each when its turn comes.
struct SpectraInputs {
  std::vector<std::string> names;
  std::function<std::shared_ptr<SpectrumList>(std::size_t input)> load;
};

class LoadedSpectra final : public SpectrumSource {
 public:
  LoadedSpectra(const SpectraInputs& inputs, const SearchMethod& method)
      : inputs_(inputs), method_(method) {}

  void fill(Batch& batch, BatchLimit limit) override;

 private:
  void addPart(Batch& batch, BatchLimit& limit);

  const SpectraInputs& inputs_;
  const SearchMethod& method_;
  std::size_t input_ = 0;
  std::shared_ptr<const SpectrumList> list_;
  std::size_t next_ = 0;
};

}  // namespace prefilter
