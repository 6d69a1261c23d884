#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "common/errors.h"
#include "pipeline/job.h"
#include "pipeline/spectrum_source.h"

namespace prefilter {

/// Follows each input file through its parts, and warns of what looks wrong with it.
class FileWarnings {
 public:
  FileWarnings(const Job& job, Warn warn) : job_(job), warn_(std::move(warn)) {}

  /// To be called before the part's `hits` are written.
  void add(const FilePart& part, std::uint64_t hits);

 private:
  void checkSpectra(const std::string& path) const;
  void checkIonTypes(const std::string& path) const;

  const Job& job_;
  Warn warn_;
  SpectrumCounts counts_;
  std::uint64_t hits_ = 0;
};

}  // namespace prefilter
