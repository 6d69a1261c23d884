// The twelve C functions refuse their arguments with a message, or give n distinct rows for each
// spectrum. An input is five lines of numbers:
//   function, n, tolerance, normalize, gaussian, batch size, cores, what to spoil
//   the bins; the rows' offsets; the peaks; the spectra's starts
#include <array>
#include <cstdlib>
#include <set>
#include <span>
#include <sstream>
#include <vector>

#include "fuzz/fuzz_target.h"
#include "prefilter/vector_search.h"

namespace prefilter::test {
namespace {

constexpr std::array kPlain{findTopCandidates, findTopCandidatesInt, findTopCandidates2,
                            findTopCandidates2Int};
constexpr std::array kBatched{findTopCandidatesBatched, findTopCandidatesBatchedInt,
                              findTopCandidatesBatched2, findTopCandidatesBatched2Int};
constexpr std::array kCuda{findTopCandidatesCuda, findTopCandidatesCudaInt};
constexpr std::array kCudaBatched{findTopCandidatesCudaBatched, findTopCandidatesCudaBatched2};

/// Its count never exceeds the values, which no function could notice.
struct Array {
  /// The lowest bit of `spoil` makes the pointer null, and the next the count negative.
  Array(std::istream& lines, unsigned spoil) {
    std::string line;
    std::getline(lines, line);
    std::istringstream numbers(line);
    for (int number = 0; numbers >> number;) values.push_back(number);
    values.shrink_to_fit();
    data = (spoil & 1) != 0 ? nullptr : values.data();
    count = static_cast<int>((spoil & 2) != 0 ? ~values.size() : values.size());
  }

  std::vector<int> values;
  const int* data;
  int count;
};

void checkLists(const int* lists, int spectra, int n, int rows) {
  for (std::ptrdiff_t spectrum = 0; spectrum < spectra && n > 0; ++spectrum) {
    const std::set<int> distinct(lists + spectrum * n, lists + (spectrum + 1) * n);
    expect(std::ssize(distinct) == n, "no row repeats");
    expect(*distinct.begin() >= 0 && *distinct.rbegin() < rows, "every row exists");
  }
}

}  // namespace

void fuzz(std::string_view input) {
  std::istringstream lines{std::string(input)};
  unsigned function = 0;
  int n = 0;
  std::string tolerance_text;
  bool normalize = false;
  bool gaussian = false;
  int batch = 0;
  int cores = 0;
  unsigned spoil = 0;
  lines >> function >> n >> tolerance_text >> normalize >> gaussian >> batch >> cores >> spoil;
  if (!lines.ignore()) return;
  // Unlike a stream, this reads "nan" and "inf".
  const float tolerance = std::strtof(tolerance_text.c_str(), nullptr);
  const Array bins(lines, spoil);
  const Array rows(lines, spoil >> 2);
  const Array peaks(lines, spoil >> 4);
  const Array spectra(lines, spoil >> 6);

  const auto onCpu = [&](auto search, auto... more) {
    return search(bins.data, rows.data, peaks.data, spectra.data, bins.count, rows.count,
                  peaks.count, spectra.count, n, tolerance, normalize, gaussian, more..., cores, 0);
  };
  const auto onCuda = [&](auto search, auto... more) {
    return search(rows.data, bins.data, peaks.data, spectra.data, rows.count, bins.count,
                  peaks.count, spectra.count, n, tolerance, normalize, gaussian, more..., 0);
  };
  function %= 12;
  const bool is_cuda = function >= 8;
  int* const lists = [&] {
    if (function < 4) return onCpu(kPlain[function]);
    if (function < 8) return onCpu(kBatched[function - 4], batch);
    if (function < 10) return onCuda(kCuda[function - 8]);
    return onCuda(kCudaBatched[function - 10], batch);
  }();

  const std::string_view error = is_cuda ? vectorSearchLastErrorCuda() : vectorSearchLastError();
  expect(error.empty() == (lists != nullptr), "there is either a result or a message");
  if (lists != nullptr) checkLists(lists, spectra.count, n, rows.count - (is_cuda ? 1 : 0));
  (is_cuda ? releaseMemoryCuda : releaseMemory)(lists);
}

}  // namespace prefilter::test
