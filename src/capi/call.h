// A call of any of the twelve functions. Exceptions end here. Each library has its own copy of
// this code, and so its own last error.
#pragma once

#include <string_view>

namespace prefilter::capi {

/// The original's number of bins: hundredths of m/z up to 5,000.
inline constexpr int kBinCount = 500'000;

/// Lists of bins, back to back, exactly as a caller passed them.
struct RawLists {
  const int* values;
  int value_count;
  const int* offsets;
  int offset_count;
  /// Otherwise each offset starts a list, and the last list ends with the values.
  bool last_offset_is_end = false;
};

/// The three ways in which the original computes a score.
enum class Arithmetic { kFloat, kInt32, kInt8 };

struct ScoreRule {
  Arithmetic arithmetic;
  float tolerance;
  bool normalize;
  bool gaussian;
};

/// The unchecked arguments of any of the twelve functions.
struct Call {
  RawLists rows;
  RawLists spectra;
  int top_n;
  ScoreRule rule;
  /// The product that the function is named after.
  std::string_view named_engine;
  int batch_size = 1;
  int cores = 0;
  int verbose = 0;
};

/// The rows for the caller to release(), or null after noting the cause for lastError().
int* search(const Call& call) noexcept;
int release(int* rows) noexcept;
const char* lastError() noexcept;

}  // namespace prefilter::capi
