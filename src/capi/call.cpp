#include "capi/call.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>
#include <new>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "base/text.h"
#include "capi/bin_lists.h"
#include "capi/candidate_matrix.h"
#include "capi/original_score.h"
#include "capi/ranker.h"
#include "engine/engine_table.h"

namespace prefilter::capi {
namespace {

std::vector<RowRange> rowsOtherThan(HitList hits) {
  std::ranges::sort(hits, {}, &Hit::row);
  std::vector<RowRange> ranges{RowRange{}};
  for (const Hit& hit : hits) {
    ranges.back().end = hit.row;
    ranges.push_back({.begin = hit.row + 1});
  }
  return ranges;
}

/// Searcher::search() without its limit on `top_n`, for queries that allow every row. Each pass
/// finds the next best hits by leaving out the rows that the earlier ones found.
std::vector<HitList> searchDeeply(Searcher& searcher, std::size_t query_count,
                                  const Searcher::QuerySource& source, std::size_t top_n) {
  std::vector<HitList> hits = searcher.search(query_count, source, std::min(top_n, kMaxTopHits));
  for (std::size_t depth = kMaxTopHits; depth < top_n; depth += kMaxTopHits) {
    const auto remainder = [&](std::size_t index, Query& query) {
      if (hits[index].size() < depth) return;  // It has run out of hits.
      source(index, query);
      query.ranges = rowsOtherThan(hits[index]);
    };
    const std::vector<HitList> more =
        searcher.search(query_count, remainder, std::min(top_n - depth, kMaxTopHits));
    for (std::size_t i = 0; i < query_count; ++i) {
      hits[i].insert(hits[i].end(), more[i].begin(), more[i].end());
    }
  }
  return hits;
}

// Spectra are searched in slices, which bounds the memory for hits and lets progress be shown.
constexpr std::size_t kSliceSpectra = 1 << 13;
// Rounding may have put a row behind the n-th that belongs before it, so more hits are fetched,
// and more again where those do not prove the list.
constexpr std::size_t kSpareHits = 32;
constexpr std::size_t kDepthGrowth = 4;

std::string engineFor(const Call& call) {
  const char* const variable = std::getenv("VECTORSEARCH_ENGINE");
  const std::string_view setting = variable == nullptr ? "" : variable;
  if (setting.empty() || setting == "fastest") return std::string(kAutoEngine);
  return std::string(setting == "named" ? call.named_engine : setting);
}

void checkNumbers(const Call& call) {
  if (call.top_n < 0) throw std::invalid_argument("n is negative");
  if (call.batch_size < 1) throw std::invalid_argument("the batch size must be at least 1");
  if (call.cores < 0) throw std::invalid_argument("the number of cores is negative");
}

void print(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

class SpectrumSearch {
 public:
  SpectrumSearch(const BinLists& rows, const BinLists& spectra, const OriginalScore& score,
                 const SearcherOptions& options, std::span<int> lists)
      : rows_(rows),
        spectra_(spectra),
        score_(score),
        lists_(lists),
        matrix_(rows, score, options.threads),
        searcher_(matrix_.view(), options),
        rankers_(options.threads, Ranker(rows, score)) {}

  /// Prints a line for every `interval` spectra, unless that is 0.
  void run(std::size_t interval) {
    const EngineChoice& engine = searcher_.engine();
    if (interval > 0)
      print(concat("Searching with engine ", engine.name, " (", engine.reason, ")"));
    for (std::size_t first = 0, next = interval; first < spectra_.size(); first += kSliceSpectra) {
      std::vector<std::size_t> slice(std::min(kSliceSpectra, spectra_.size() - first));
      std::iota(slice.begin(), slice.end(), first);
      searchSlice(slice);
      for (; interval > 0 && next <= first + slice.size(); next += interval) {
        print(concat("Searched ", next, " spectra"));
      }
    }
  }

 private:
  void searchSlice(std::vector<std::size_t> unproven) {
    std::size_t depth = score_.isRounded() ? 2 * top_n_ + kSpareHits : top_n_;
    do {
      unproven = searchTo(depth, unproven);
      depth *= kDepthGrowth;
    } while (!unproven.empty() && depth <= kMaxTopHits);

    // So many rows tie at the cut that it is as well to score them all.
    if (!unproven.empty()) scan(unproven);
  }

  [[nodiscard]] ListRequest requestOf(std::size_t spectrum) const {
    return {spectra_[spectrum], lists_.subspan(spectrum * top_n_, top_n_)};
  }

  void scan(std::span<const std::size_t> spectra) const {
    std::vector<ListRequest> requests;
    for (const std::size_t spectrum : spectra) requests.push_back(requestOf(spectrum));
    parallelForBlocks(requests.size(), divideRoundingUp<std::size_t>(requests.size(), threads()),
                      threads(), [&](std::size_t begin, std::size_t end) {
                        scanAllRows(rows_, score_, std::span(requests).subspan(begin, end - begin));
                      });
  }

  /// Fills the lists of these spectra from `depth` hits each. Returns those that need more.
  std::vector<std::size_t> searchTo(std::size_t depth, std::span<const std::size_t> spectra) {
    std::vector<HitList> hits = searchDeeply(
        searcher_, spectra.size(),
        [&](std::size_t i, Query& query) { makeQuery(spectra[i], query); }, depth);
    std::vector<std::size_t> unproven;
    std::mutex unproven_mutex;
    parallelFor(spectra.size(), threads(), [&](std::size_t i, unsigned worker) {
      if (rankers_[worker].rank(requestOf(spectra[i]), std::move(hits[i]), depth)) return;
      const std::scoped_lock lock(unproven_mutex);
      unproven.push_back(spectra[i]);
    });
    return unproven;
  }

  [[nodiscard]] unsigned threads() const { return static_cast<unsigned>(rankers_.size()); }

  void makeQuery(std::size_t spectrum, Query& query) const {
    score_.forEachCoveredBin(spectra_[spectrum], [&](std::uint32_t bin, std::uint32_t distance) {
      query.terms.push_back({bin, score_.weight(distance)});
    });
    matrix_.repeatTerms(query.terms);
  }

  const BinLists& rows_;
  const BinLists& spectra_;
  const OriginalScore& score_;
  std::span<int> lists_;
  std::size_t top_n_ = lists_.size() / spectra_.size();
  CandidateMatrix matrix_;
  Searcher searcher_;
  std::vector<Ranker> rankers_;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): it is handed to C as a bare pointer
using RowNumbers = std::unique_ptr<int[]>;

/// Throws std::invalid_argument or EngineError.
RowNumbers answer(const Call& call) {
  checkNumbers(call);
  const unsigned threads = std::min(resolveThreads(call.cores), resolveThreads(0));
  const OriginalScore score(call.rule);
  const BinLists rows(call.rows, "row", threads);
  const BinLists spectra(call.spectra, "spectrum", threads);
  const auto top_n = static_cast<std::size_t>(call.top_n);
  if (top_n > rows.size()) {
    throw std::invalid_argument(
        concat("n is ", top_n, ", but there are only ", rows.size(), " rows"));
  }

  const std::size_t size = spectra.size() * top_n;
  RowNumbers lists(new int[size]);
  if (size > 0) {
    SpectrumSearch(rows, spectra, score, {.engine = engineFor(call), .threads = threads},
                   {lists.get(), size})
        .run(std::max(call.verbose, 0));
  }
  return lists;
}

// Of fixed size, so that noting an error cannot fail in turn.
thread_local std::array<char, 1024> last_error{};

void note(const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
}

}  // namespace

int* search(const Call& call) noexcept {
  try {
    note("");
    return answer(call).release();
  } catch (const std::bad_alloc&) {
    note("out of memory");
  } catch (const std::exception& error) {
    note(error.what());
  } catch (...) {
    note("unknown failure");
  }
  return nullptr;
}

int release(int* rows) noexcept {
  RowNumbers(rows).reset();
  return 0;
}

const char* lastError() noexcept { return last_error.data(); }

}  // namespace prefilter::capi
