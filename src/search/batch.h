// The prepare stage, and the batches that it fills.
#pragma once

#include <cstddef>
#include <vector>

#include "search/method.h"
#include "spectra/spectrum_list.h"

namespace prefilter {

/// Calibrates, selects and weighs the peaks, and counts and drops the spectra that cannot be
/// searched. Where the precursor decides which peptides compete, a spectrum follows once for each
/// that it has.
PreparedList prepare(SpectrumList read, const SearchMethod& method,
                     const FileCalibration& calibration = {});

/// Spectra that are searched together.
struct Batch {
  std::vector<PreparedSpectrum> spectra;
  std::vector<FilePart> parts;
  /// How far through all files the batch ends, from 0 to 1.
  double fraction_read = 0;
};

/// In their order, each with `most_spectra` at most, but for further precursors of its last.
/// `fraction_before` is the `fraction_read` of the batch before.
std::vector<Batch> cutBatch(Batch batch, std::size_t most_spectra, double fraction_before);

}  // namespace prefilter
