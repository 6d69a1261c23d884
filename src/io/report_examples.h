#pragma once

#include <string>
#include <vector>

#include "io/hit_writers.h"

namespace prefilter {

/// What the report shows of single spectra. Each string is HTML: figures of annotated spectra.
struct ReportExamples {
  std::string best;
  /// The worst that pass 1% FDR, and the best that do not.
  std::string near_threshold;
  /// For each of the summary's shifts.
  std::vector<std::string> by_shift;
  /// Of an even sample of the identified spectra, in the unit of the fragment tolerance.
  std::vector<double> fragment_errors;
};

/// From the spectra whose peaks the store has kept.
ReportExamples chooseExamples(const FinishedSearch& search);

}  // namespace prefilter
