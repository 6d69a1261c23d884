#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "read/mzml/mzml_libraries.h"
#include "read/slicer.h"
#include "search/spectrum_store.h"

namespace prefilter {

struct Reading {
  /// They must outlive the inputs.
  const MzMLLibraries& libraries;
  unsigned threads = 1;
  /// Whether spectra get the envelopes that their survey scans show.
  bool reads_surveys = true;
  std::size_t slice_bytes = Slicer::kUsualSliceBytes;
  /// Gives slices of mzML for a vendor's format, and null for any other. It may be empty.
  std::function<std::unique_ptr<Slicer>(const std::string& path)> open_vendors{};
};

/// Opens files of spectra, whatever their names, to be parsed a slice at a time on several threads.
OpenInput spectrumFiles(std::vector<std::string> paths, Reading reading);

}  // namespace prefilter
