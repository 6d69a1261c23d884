// Times whole calls of the C functions on the workload of CandidateVectorSearch's own benchmark.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

#include "bench/uniform_bins.h"
#include "prefilter/vector_search.h"

namespace {

using prefilter::UniformBins;

constexpr std::size_t kRepeats = 5;

/// As a C caller holds them.
struct IntLists {
  explicit IntLists(const UniformBins::Lists& lists)
      : count(lists.count),
        value_count(lists.count * lists.length),
        values(reinterpret_cast<const int*>(lists.bins.data())),
        offsets(lists.offsets<int>()) {}

  int count;
  int value_count;
  const int* values;
  std::vector<int> offsets;
};

/// Returns false if the search fails. A first call also starts CUDA, so it is shown apart.
bool report(const char* name, const std::function<int*()>& search, int (*release)(int*),
            const char* (*last_error)()) {
  std::vector<double> seconds;
  while (seconds.size() <= kRepeats) {
    const auto start = std::chrono::steady_clock::now();
    int* const rows = search();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (rows == nullptr) {
      std::fprintf(stderr, "%s failed: %s\n", name, last_error());
      return false;
    }
    release(rows);
    seconds.push_back(elapsed.count());
  }
  std::sort(seconds.begin() + 1, seconds.end());
  std::printf("%-22s first call %.3f s, then median %.3f s (%.3f to %.3f)\n", name, seconds[0],
              seconds[1 + kRepeats / 2], seconds[1], seconds.back());
  return true;
}

}  // namespace

int main() {
  const UniformBins bins;
  const IntLists rows(bins.rows);
  const IntLists spectra(bins.spectra);
  constexpr auto kTolerance = static_cast<float>(UniformBins::kToleranceDaltons);
  bool normalize = false;
  int verbose = 0;

  const auto byInt = [&] {
    return findTopCandidates2Int(rows.values, rows.offsets.data(), spectra.values,
                                 spectra.offsets.data(), rows.value_count, rows.count,
                                 spectra.value_count, spectra.count, UniformBins::kTopHits,
                                 kTolerance, normalize,
                                 /*gaussian=*/true, /*cores=*/0, verbose);
  };
  const auto byCuda = [&] {
    return findTopCandidatesCuda(rows.offsets.data(), rows.values, spectra.values,
                                 spectra.offsets.data(), rows.count + 1, rows.value_count,
                                 spectra.value_count, spectra.count, UniformBins::kTopHits,
                                 kTolerance, normalize, /*gaussian=*/true, verbose);
  };
  for (const bool setting : {false, true}) {
    normalize = setting;
    std::puts(normalize ? "With normalize:" : "Without normalize:");
    if (!report("findTopCandidates2Int", byInt, releaseMemory, vectorSearchLastError) ||
        !report("findTopCandidatesCuda", byCuda, releaseMemoryCuda, vectorSearchLastErrorCuda)) {
      return EXIT_FAILURE;
    }
  }

  // With this, a call names its engine and hardware and prints nothing else.
  verbose = spectra.count + 1;
  releaseMemory(byInt());
  releaseMemoryCuda(byCuda());
  return EXIT_SUCCESS;
}
