#include "candidates/row_writer.h"

#include <algorithm>

namespace prefilter {
namespace {

/// Merges two ascending lists that end with kNoBin into one, without repeats and without the
/// end mark. Which list comes next is a coin toss, so there is no branch on it.
std::uint32_t* mergeDistinct(const std::uint32_t* a, const std::uint32_t* b, std::size_t count,
                             std::uint32_t* out) {
  std::uint32_t previous = kNoBin;
  for (; count > 0; --count) {
    const auto from_a = static_cast<std::size_t>(*a <= *b);
    const std::uint32_t bin = std::min(*a, *b);
    a += from_a;
    b += 1 - from_a;
    *out = bin;
    out += static_cast<std::size_t>(bin != previous);
    previous = bin;
  }
  return out;
}

void binSeries(const RowRule& rule, std::span<const Symbol> symbols, IonSeries series,
               std::vector<std::uint32_t>& bins) {
  bins.resize(symbols.size() - 2);
  std::uint32_t* next = bins.data();
  for (IonLadder ladder(symbols, series, rule.masses); !ladder.atEnd();) {
    *next++ = rule.binning(ladder.nextMz(rule.masses));
  }
  *next = kNoBin;
}

}  // namespace

std::uint32_t* RowWriter::write(const RowRule& rule, std::span<const Symbol> symbols,
                                std::uint32_t* row) {
  std::uint32_t done = 0;
  if (rule.series_count > 1) {
    binSeries(rule, symbols, rule.series[done++], merged_);
  } else {
    merged_.assign(1, kNoBin);
  }
  while (true) {
    binSeries(rule, symbols, rule.series[done++], series_);
    std::uint32_t* const end =
        mergeDistinct(merged_.data(), series_.data(), merged_.size() + series_.size() - 2, row);
    if (done == rule.series_count) return end;
    merged_.assign(row, end);
    merged_.push_back(kNoBin);
  }
}

}  // namespace prefilter
