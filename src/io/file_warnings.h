#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "base/errors.h"
#include "identify/rank/matches.h"
#include "io/job.h"

namespace prefilter {

/// Follows each input file through its parts, and warns of what looks wrong with it.
class FileWarnings {
 public:
  FileWarnings(const Job& job, Warn warn) : job_(job), warn_(std::move(warn)) {}

  /// To be called before the results are written.
  void add(const Results& results);

 private:
  void checkSpectra(const std::string& path) const;
  void checkIonTypes(const std::string& path) const;

  const Job& job_;
  Warn warn_;
  SpectrumCounts counts_;
  std::uint64_t hits_ = 0;
};

}  // namespace prefilter
