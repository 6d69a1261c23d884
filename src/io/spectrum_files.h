#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "identify/batch.h"
#include "io/mzml_parser.h"
#include "io/slicer.h"

namespace prefilter {

/// The spectra of mzML and MGF files, whatever their names. They are parsed and prepared on several
/// threads, a slice at a time, so that no file is ever in memory as a whole.
class SpectrumFiles final : public SpectrumSource {
 public:
  SpectrumFiles(std::vector<std::string> paths, const SearchMethod& method,
                std::size_t slice_bytes = Slicer::kUsualSliceBytes);

  /// Throws CorruptInput, but only if the batch is empty, so that the files before a bad one are
  /// still finished.
  void fill(Batch& batch, BatchLimit limit) override;

 private:
  struct Worker {
    Slice slice;
    std::unique_ptr<MzMLParser> mzml_parser;
  };

  void addPart(Batch& batch, BatchLimit& limit);
  /// Puts a little more than `limit` in waiting, or all that the file has left.
  SpectrumCounts readSlices(BatchLimit limit);
  SpectrumList parse(Worker& worker) const;

  std::vector<std::string> paths_;
  const SearchMethod& method_;
  std::size_t slice_bytes_;
  std::vector<Worker> workers_;
  std::size_t file_ = 0;
  std::unique_ptr<Slicer> slicer_;
  /// Of the current file, of any MS level.
  std::size_t spectra_read_ = 0;
  /// Read from the current file, but in no batch yet.
  std::deque<PreparedSpectrum> waiting_;
  std::exception_ptr failure_;
};

}  // namespace prefilter
