#pragma once

#include <cstddef>
#include <exception>

#include "base/errors.h"
#include "identify/batch.h"

namespace prefilter {

/// A source's spectra, which end at a corrupt file as if it were the last, so that the files before
/// it are not lost. If there are none, it throws as the source does.
class UntilCorrupt final : public SpectrumSource {
 public:
  explicit UntilCorrupt(SpectrumSource& source) : source_(source) {}

  void fill(Batch& batch, BatchLimit limit) override {
    try {
      source_.fill(batch, limit);
    } catch (const CorruptInput&) {
      if (finished_files_ == 0) throw;
      failure_ = std::current_exception();
    }
    for (const FilePart& part : batch.parts) {
      if (part.is_last) finished_files_ = part.file + 1;
    }
  }

  [[nodiscard]] std::size_t finishedFiles() const { return finished_files_; }
  /// Null if no file was corrupt.
  [[nodiscard]] std::exception_ptr failure() const { return failure_; }

 private:
  SpectrumSource& source_;
  std::size_t finished_files_ = 0;
  std::exception_ptr failure_;
};

}  // namespace prefilter
