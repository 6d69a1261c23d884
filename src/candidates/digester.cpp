#include "candidates/digester.h"

#include <numeric>

namespace prefilter {

void Digester::findCuts(std::string_view chain) {
  cuts_.clear();
  for (Position i = 1; i < chain.size(); ++i) {
    if (options_.specificity == Specificity::kNone || rule_.cutsBefore(&chain[i]))
      cuts_.push_back(i);
  }
  cuts_.push_back(static_cast<Position>(chain.size()));
}

std::span<const Digester::Position> Digester::everyEnd(std::size_t first, std::size_t last) {
  ends_.resize(last + 1 - first);
  std::iota(ends_.begin(), ends_.end(), static_cast<Position>(first));
  return ends_;
}

}  // namespace prefilter
