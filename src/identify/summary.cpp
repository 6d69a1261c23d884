#include "identify/summary.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"

namespace prefilter {

Summarizer::Summarizer(const SearchSpace& space, const SearchMethod& method, Extras extras)
    : settings_(method.settings), extras_(extras) {
  summary_.decoy_proteins = space.database.decoyCount();
  summary_.target_proteins = space.database.size() - summary_.decoy_proteins;
  summary_.decoys_generated = space.decoys.generated;
}

void Summarizer::addCandidates(const Candidates& candidates) {
  for (const HitList& hits : candidates.lists) {
    summary_.hits += std::min(hits.size(), settings_.top_hits);
    summary_.spectra_with_hits += hits.empty() ? 0 : 1;
  }
  if (const std::size_t most = settings_.max_total_hits; most > 0 && summary_.hits > most) {
    throw InvalidOption(concat("the outputs would hold more than the limit of ", most,
                               " hits; lower -report:top_hits, or raise -report:max_total_hits"));
  }
  if (extras_.reducer != nullptr) extras_.reducer->add(candidates.lists, candidates.peptides);
}

void Summarizer::addResults(const Results& results) {
  summary_.spectra += results.part.counts;
  if (!extras_.findings) return;
  parallelFor(results.spectra.size(), settings_.threads(), [&](std::size_t i, unsigned) {
    statistics_.add(results.first_number + i, results.spectra[i], results.matches[i]);
  });
}

Summary Summarizer::summary() const {
  Summary summary = summary_;
  if (extras_.findings) {
    summary.findings =
        examine(statistics_, settings_, summary.spectra.searched, summary.decoy_proteins > 0);
  }
  return summary;
}

}  // namespace prefilter
