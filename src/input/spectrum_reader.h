#pragma once

#include <memory>
#include <string>
#include <vector>

#include "input/parsed_spectra.h"
#include "input/slicer.h"
#include "openms/mzml_parser.h"
#include "spectra/spectrum_limit.h"

namespace prefilter {

/// Opens an mzML or MGF file, whatever its name. Throws CorruptInput.
std::unique_ptr<Slicer> openSpectra(const std::string& path,
                                    std::size_t slice_bytes = Slicer::kUsualSliceBytes);

/// Reads spectra on several threads, a part at a time, so that no file is ever in memory as a
/// whole.
class SpectrumReader {
 public:
  /// `prepare` is applied to each spectrum on the thread that parsed it.
  SpectrumReader(unsigned threads, PrepareSpectrum prepare);

  /// The file's next spectra, in order: a little more than `limit`, or all that are left.
  /// Throws CorruptInput.
  ParsedSpectra read(Slicer& slicer, SpectrumLimit limit);

 private:
  struct Worker {
    Slice slice;
    std::unique_ptr<MzMLParser> mzml_parser;
  };

  ParsedSpectra parse(Worker& worker, const std::string& path) const;

  PrepareSpectrum prepare_;
  std::vector<Worker> workers_;
};

}  // namespace prefilter
