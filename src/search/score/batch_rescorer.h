#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "engine/trial_scorer.h"
#include "peptides/peptide_table.h"
#include "peptides/search_space.h"
#include "prefilter/search.h"
#include "search/method.h"

namespace prefilter {

/// Does a Rescorer's work for many spectra at once. The host's threads read the peaks and list the
/// hypotheses, and each has a TrialScorer to match the ions.
class BatchRescorer {
 public:
  /// Any thread may call it.
  using MakeScorer = std::function<std::unique_ptr<TrialScorer>(const MatchRule&)>;

  /// The scorers are made when they are first needed.
  BatchRescorer(const SearchSpace& space, const SearchMethod& method, MakeScorer make_scorer);
  BatchRescorer(const BatchRescorer&) = delete;
  BatchRescorer& operator=(const BatchRescorer&) = delete;
  ~BatchRescorer();

  /// The most that its scorers take on a GPU.
  static std::uint64_t gpuBytes(const SearchMethod& method);

  /// Returns new lists, so that the host can still rescore the given ones if a GPU fails.
  std::vector<HitList> rescore(std::span<const PreparedSpectrum> spectra,
                               std::span<const HitList> candidates, const PeptideTable& peptides);

 private:
  class Worker;

  const SearchSpace& space_;
  const SearchMethod& method_;
  MatchRule rule_;
  MakeScorer make_scorer_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace prefilter
