// The C functions of CandidateVectorSearch, with its arguments and its scores.
//
// A bin or a peak is round(m/z * 100), from 0 to 499,999. A search returns `spectrum_count * n`
// row numbers: each spectrum's n best, best first, and the lower row first among equal scores.
// Free them with the same library's release function. On any failure a search returns null, and
// the same library's error function says why. Searches may run on several threads at once.
//
//   row_starts, spectrum_starts  where each row begins in `bins`, and each spectrum in `peaks`
//   row_offsets                  the same, followed by the end of the last row
//   tolerance                    in m/z; at least 0.01 for the functions that end in Int
//   normalize                    divides a row's score by its number of bins
//   gaussian                     weighs a match by the normal density of its error
//   batch_size                   at least 1, and without effect: the engines choose their own
//   cores                        0 means all
//   verbose                      k prints a line for every k spectra, 0 nothing
//
// The environment variable VECTORSEARCH_ENGINE is "fastest" (the default: a GPU if there is one,
// and else the CPU), "named" (the original's product for each CUDA function, and the CPU for the
// others), or the name of an engine, such as "cpu". It never changes a result.
#pragma once

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

// libVectorSearch. Functions with the same kind of score, float or Int, give the same result.

int* findTopCandidates(const int* bins, const int* row_starts, const int* peaks,
                       const int* spectrum_starts, int bin_count, int row_count, int peak_count,
                       int spectrum_count, int n, float tolerance, bool normalize, bool gaussian,
                       int cores, int verbose);
int* findTopCandidatesInt(const int* bins, const int* row_starts, const int* peaks,
                          const int* spectrum_starts, int bin_count, int row_count, int peak_count,
                          int spectrum_count, int n, float tolerance, bool normalize, bool gaussian,
                          int cores, int verbose);
int* findTopCandidates2(const int* bins, const int* row_starts, const int* peaks,
                        const int* spectrum_starts, int bin_count, int row_count, int peak_count,
                        int spectrum_count, int n, float tolerance, bool normalize, bool gaussian,
                        int cores, int verbose);
int* findTopCandidates2Int(const int* bins, const int* row_starts, const int* peaks,
                           const int* spectrum_starts, int bin_count, int row_count, int peak_count,
                           int spectrum_count, int n, float tolerance, bool normalize,
                           bool gaussian, int cores, int verbose);
int* findTopCandidatesBatched(const int* bins, const int* row_starts, const int* peaks,
                              const int* spectrum_starts, int bin_count, int row_count,
                              int peak_count, int spectrum_count, int n, float tolerance,
                              bool normalize, bool gaussian, int batch_size, int cores,
                              int verbose);
int* findTopCandidatesBatchedInt(const int* bins, const int* row_starts, const int* peaks,
                                 const int* spectrum_starts, int bin_count, int row_count,
                                 int peak_count, int spectrum_count, int n, float tolerance,
                                 bool normalize, bool gaussian, int batch_size, int cores,
                                 int verbose);
int* findTopCandidatesBatched2(const int* bins, const int* row_starts, const int* peaks,
                               const int* spectrum_starts, int bin_count, int row_count,
                               int peak_count, int spectrum_count, int n, float tolerance,
                               bool normalize, bool gaussian, int batch_size, int cores,
                               int verbose);
int* findTopCandidatesBatched2Int(const int* bins, const int* row_starts, const int* peaks,
                                  const int* spectrum_starts, int bin_count, int row_count,
                                  int peak_count, int spectrum_count, int n, float tolerance,
                                  bool normalize, bool gaussian, int batch_size, int cores,
                                  int verbose);

/// Returns 0. `result` may be null.
int releaseMemory(int* result);
/// Why this thread's last search failed, or "" if it did not. Valid until its next search.
const char* vectorSearchLastError(void);

// libVectorSearchCUDA. Its functions take `row_offsets` in place of `row_starts`.

/// Named after cusparse-spmv.
int* findTopCandidatesCuda(const int* row_offsets, const int* bins, const int* peaks,
                           const int* spectrum_starts, int offset_count, int bin_count,
                           int peak_count, int spectrum_count, int n, float tolerance,
                           bool normalize, bool gaussian, int verbose);
/// Named after cusparse-spmv-int. Its weights and row factors are rounded to fit a signed byte.
int* findTopCandidatesCudaInt(const int* row_offsets, const int* bins, const int* peaks,
                              const int* spectrum_starts, int offset_count, int bin_count,
                              int peak_count, int spectrum_count, int n, float tolerance,
                              bool normalize, bool gaussian, int verbose);
/// Named after cusparse-spgemm.
int* findTopCandidatesCudaBatched(const int* row_offsets, const int* bins, const int* peaks,
                                  const int* spectrum_starts, int offset_count, int bin_count,
                                  int peak_count, int spectrum_count, int n, float tolerance,
                                  bool normalize, bool gaussian, int batch_size, int verbose);
/// Named after cusparse-spmm.
int* findTopCandidatesCudaBatched2(const int* row_offsets, const int* bins, const int* peaks,
                                   const int* spectrum_starts, int offset_count, int bin_count,
                                   int peak_count, int spectrum_count, int n, float tolerance,
                                   bool normalize, bool gaussian, int batch_size, int verbose);

int releaseMemoryCuda(int* result);
const char* vectorSearchLastErrorCuda(void);

#ifdef __cplusplus
}
#endif
