#pragma once

#include <string>

#include "read/mzml/mzml_handler.h"
#include "read/slicer.h"

namespace prefilter {

/// OpenMS's core is slow to start, so each thread keeps one parser for all its documents.
class MzMLParser {
 public:
  /// `libraries` must outlive it.
  explicit MzMLParser(const MzMLLibraries& libraries, bool reads_surveys = true)
      : libraries_(libraries), handler_(libraries, reads_surveys) {}

  /// Centroids profile MS2 spectra. Throws CorruptInput, naming `path`, and is then of no further
  /// use.
  SpectrumList parse(const std::string& document, const std::string& path);

 private:
  const MzMLLibraries& libraries_;
  LiftedArrays arrays_;
  MzMLHandler handler_;
};

}  // namespace prefilter
