// The functions of libVectorSearchCUDA.
#include "capi/call.h"
#include "prefilter/vector_search.h"

namespace capi = prefilter::capi;
using capi::Arithmetic;

int* findTopCandidatesCuda(const int* row_offsets, const int* bins, const int* peaks,
                           const int* spectrum_starts, int offset_count, int bin_count,
                           int peak_count, int spectrum_count, int n, float tolerance,
                           bool normalize, bool gaussian, int verbose) {
  return capi::search({.rows = {bins, bin_count, row_offsets, offset_count, true},
                       .spectra = {peaks, peak_count, spectrum_starts, spectrum_count},
                       .top_n = n,
                       .rule = {Arithmetic::kFloat, tolerance, normalize, gaussian},
                       .named_engine = "cusparse-spmv",
                       .verbose = verbose});
}

int* findTopCandidatesCudaInt(const int* row_offsets, const int* bins, const int* peaks,
                              const int* spectrum_starts, int offset_count, int bin_count,
                              int peak_count, int spectrum_count, int n, float tolerance,
                              bool normalize, bool gaussian, int verbose) {
  return capi::search({.rows = {bins, bin_count, row_offsets, offset_count, true},
                       .spectra = {peaks, peak_count, spectrum_starts, spectrum_count},
                       .top_n = n,
                       .rule = {Arithmetic::kInt8, tolerance, normalize, gaussian},
                       .named_engine = "cusparse-spmv-int",
                       .verbose = verbose});
}

int* findTopCandidatesCudaBatched(const int* row_offsets, const int* bins, const int* peaks,
                                  const int* spectrum_starts, int offset_count, int bin_count,
                                  int peak_count, int spectrum_count, int n, float tolerance,
                                  bool normalize, bool gaussian, int batch_size, int verbose) {
  return capi::search({.rows = {bins, bin_count, row_offsets, offset_count, true},
                       .spectra = {peaks, peak_count, spectrum_starts, spectrum_count},
                       .top_n = n,
                       .rule = {Arithmetic::kFloat, tolerance, normalize, gaussian},
                       .named_engine = "cusparse-spgemm",
                       .batch_size = batch_size,
                       .verbose = verbose});
}

int* findTopCandidatesCudaBatched2(const int* row_offsets, const int* bins, const int* peaks,
                                   const int* spectrum_starts, int offset_count, int bin_count,
                                   int peak_count, int spectrum_count, int n, float tolerance,
                                   bool normalize, bool gaussian, int batch_size, int verbose) {
  return capi::search({.rows = {bins, bin_count, row_offsets, offset_count, true},
                       .spectra = {peaks, peak_count, spectrum_starts, spectrum_count},
                       .top_n = n,
                       .rule = {Arithmetic::kFloat, tolerance, normalize, gaussian},
                       .named_engine = "cusparse-spmm",
                       .batch_size = batch_size,
                       .verbose = verbose});
}

int releaseMemoryCuda(int* result) { return capi::release(result); }

const char* vectorSearchLastErrorCuda() { return capi::lastError(); }
