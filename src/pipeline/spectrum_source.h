#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "input/spectrum_reader.h"
#include "pipeline/summary.h"
#include "spectra/precursor_windows.h"
#include "spectra/scoring.h"
#include "spectra/spectrum_limit.h"

namespace prefilter {

/// Consecutive spectra of one file, ready to be searched. Every file has at least one part.
struct FilePart {
  std::size_t file = 0;
  bool is_first = false;
  bool is_last = false;
  std::vector<Spectrum> spectra;
  SpectrumCounts counts;
};

/// Consecutive parts that are searched together.
struct Round {
  std::vector<FilePart> parts;
  /// How far through all files the round ends, from 0 to 1.
  double share_after = 0;

  [[nodiscard]] std::vector<const Spectrum*> spectra() const;
};

/// The spectra of a list of files, a round at a time.
class SpectrumSource {
 public:
  SpectrumSource(std::vector<std::string> paths, const Scoring& scoring,
                 const PrecursorWindows& windows, unsigned threads);

  /// Adds parts to `round` until it reaches `limit` or the last file ends. Throws CorruptInput, but
  /// only if the round is empty, so that the files before a bad one are still finished.
  void fill(Round& round, SpectrumLimit limit);

  [[nodiscard]] bool atEnd() const { return file_ == paths_.size(); }

 private:
  FilePart nextPart(SpectrumLimit& limit);
  void readMore(SpectrumLimit limit, SpectrumCounts& counts);
  [[nodiscard]] double shareRead() const;

  std::vector<std::string> paths_;
  const PrecursorWindows& windows_;
  SpectrumReader reader_;
  std::size_t file_ = 0;
  std::unique_ptr<Slicer> slicer_;
  /// Read from the current file, but beyond the last limit.
  std::deque<Spectrum> waiting_;
  std::exception_ptr failure_;
};

}  // namespace prefilter
