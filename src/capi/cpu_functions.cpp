// The functions of libVectorSearch.
#include "capi/call.h"
#include "engine/engine_table.h"
#include "prefilter/vector_search.h"

namespace capi = prefilter::capi;
using capi::Arithmetic;
using prefilter::kCpuEngine;

int* findTopCandidates(const int* bins, const int* row_starts, const int* peaks,
                       const int* spectrum_starts, int bin_count, int row_count, int peak_count,
                       int spectrum_count, int n, float tolerance, bool normalize, bool gaussian,
                       int cores, int verbose) {
  return findTopCandidatesBatched(bins, row_starts, peaks, spectrum_starts, bin_count, row_count,
                                  peak_count, spectrum_count, n, tolerance, normalize, gaussian,
                                  /*batch_size=*/1, cores, verbose);
}

int* findTopCandidatesInt(const int* bins, const int* row_starts, const int* peaks,
                          const int* spectrum_starts, int bin_count, int row_count, int peak_count,
                          int spectrum_count, int n, float tolerance, bool normalize, bool gaussian,
                          int cores, int verbose) {
  return findTopCandidatesBatchedInt(bins, row_starts, peaks, spectrum_starts, bin_count, row_count,
                                     peak_count, spectrum_count, n, tolerance, normalize, gaussian,
                                     /*batch_size=*/1, cores, verbose);
}

int* findTopCandidatesBatched(const int* bins, const int* row_starts, const int* peaks,
                              const int* spectrum_starts, int bin_count, int row_count,
                              int peak_count, int spectrum_count, int n, float tolerance,
                              bool normalize, bool gaussian, int batch_size, int cores,
                              int verbose) {
  return capi::search({.rows = {bins, bin_count, row_starts, row_count},
                       .spectra = {peaks, peak_count, spectrum_starts, spectrum_count},
                       .top_n = n,
                       .rule = {Arithmetic::kFloat, tolerance, normalize, gaussian},
                       .named_engine = kCpuEngine,
                       .batch_size = batch_size,
                       .cores = cores,
                       .verbose = verbose});
}

int* findTopCandidatesBatchedInt(const int* bins, const int* row_starts, const int* peaks,
                                 const int* spectrum_starts, int bin_count, int row_count,
                                 int peak_count, int spectrum_count, int n, float tolerance,
                                 bool normalize, bool gaussian, int batch_size, int cores,
                                 int verbose) {
  return capi::search({.rows = {bins, bin_count, row_starts, row_count},
                       .spectra = {peaks, peak_count, spectrum_starts, spectrum_count},
                       .top_n = n,
                       .rule = {Arithmetic::kInt32, tolerance, normalize, gaussian},
                       .named_engine = kCpuEngine,
                       .batch_size = batch_size,
                       .cores = cores,
                       .verbose = verbose});
}

// The original's functions with a 2 multiply in another way, for the same result.
#define PREFILTER_ALIAS(alias_name, name) [[gnu::alias(#name)]] decltype(name) alias_name
PREFILTER_ALIAS(findTopCandidates2, findTopCandidates);
PREFILTER_ALIAS(findTopCandidates2Int, findTopCandidatesInt);
PREFILTER_ALIAS(findTopCandidatesBatched2, findTopCandidatesBatched);
PREFILTER_ALIAS(findTopCandidatesBatched2Int, findTopCandidatesBatchedInt);

int releaseMemory(int* result) { return capi::release(result); }

const char* vectorSearchLastError() { return capi::lastError(); }
