// The candidate search: prepare a sparse matrix once, then find the best rows for many queries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace prefilter {

inline constexpr std::size_t kMaxTopHits = 10'000;
inline constexpr std::uint32_t kMaxRows = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::uint32_t kMaxRowLength = 65'535;
inline constexpr std::uint32_t kMaxBins = 1U << 27;

/// A view of a 0/1 matrix in CSR form: one row per candidate, one column per fragment bin.
struct FragmentMatrix {
  /// Row r owns `bins[row_offsets[r]]` up to `bins[row_offsets[r + 1]]`. Starts with 0.
  std::span<const std::uint64_t> row_offsets;
  /// Strictly ascending within a row, and below `bin_count`.
  std::span<const std::uint32_t> bins;
  std::uint32_t bin_count = 0;
  /// One factor per row, or empty for a factor of 1.
  std::span<const std::uint32_t> row_scales{};
};

struct alignas(8) Term {
  std::uint32_t bin = 0;
  std::uint16_t weight = 0;
};

/// The rows from `begin` up to, but without, `end`. It may reach past the last row.
struct RowRange {
  std::uint32_t begin = 0;
  std::uint32_t end = kMaxRows;
};

/// One spectrum. With `sum` as the total weight of a row's bins, the row scores
/// `sum * row scale - cost_per_bin * row length`, and is a hit only if `sum` is above 0.
struct Query {
  /// Strictly ascending by bin. Bins that the matrix lacks match nothing.
  std::vector<Term> terms;
  /// The rows that compete, all by default. Ranges may overlap and come in any order.
  std::vector<RowRange> ranges{RowRange{}};
  std::uint32_t cost_per_bin = 0;
};

struct Hit {
  std::uint32_t row = 0;
  std::int32_t score = 0;

  friend bool operator==(const Hit&, const Hit&) = default;
};

/// Best first. Among equal scores the lower row comes first.
using HitList = std::vector<Hit>;

/// None of these changes a hit.
struct SearcherOptions {
  /// "auto", or one of engineNames().
  std::string engine = "auto";
  /// 0 means all cores.
  unsigned threads = 0;
  int gpu_device = 0;
  /// What the engine's arrays may take on the GPU, beside CUDA's own needs. 0 means most of what
  /// is free. Rows that do not fit are sent again for each batch of queries.
  std::size_t gpu_memory_bytes = 0;
};

struct EngineChoice {
  std::string name;
  /// For people: why this engine, and what it runs on.
  std::string reason;
};

/// The engine cannot run on this machine, or its device failed.
class EngineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Every engine of this release, whether or not it can run here. Never touches a GPU.
[[nodiscard]] std::vector<std::string> engineNames();

/// The engine that a Searcher would start with, so that a program can fail before it builds a
/// matrix. Throws EngineError if a named engine cannot run, std::invalid_argument if it is unknown.
[[nodiscard]] EngineChoice chooseEngine(const SearcherOptions& options);

/// Throws std::invalid_argument for input that breaks the rules above or whose scores could
/// exceed 32 bits, and EngineError if a named engine's device fails. Runs one search at a time.
class Searcher {
 public:
  /// Fills in query number `index`, which arrives as `Query{}`. Called from several threads,
  /// and again for each query if "auto" has to start anew on the CPU.
  using QuerySource = std::function<void(std::size_t index, Query& query)>;

  /// The arrays behind `matrix` must outlive the searcher.
  explicit Searcher(const FragmentMatrix& matrix, const SearcherOptions& options = {});
  Searcher(Searcher&&) noexcept;
  Searcher& operator=(Searcher&&) noexcept;
  ~Searcher();

  [[nodiscard]] const EngineChoice& engine() const;

  /// The `top_n` best hits of each query, or all of them where there are fewer.
  [[nodiscard]] std::vector<HitList> search(std::span<const Query> queries, std::size_t top_n);

  /// The same for queries that are made on demand, while earlier ones are being searched.
  [[nodiscard]] std::vector<HitList> search(std::size_t query_count, const QuerySource& source,
                                            std::size_t top_n);

 private:
  struct State;
  explicit Searcher(std::unique_ptr<State> state);
  friend Searcher searcherOf(const struct PeptideMatrix& peptides, const SearcherOptions& options);

  std::unique_ptr<State> state_;
};

}  // namespace prefilter
