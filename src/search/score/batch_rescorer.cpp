#include "search/score/batch_rescorer.h"

#include <algorithm>
#include <utility>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "search/score/hypotheses.h"
#include "search/score/match_scorer.h"
#include "search/score/peak_table.h"
#include "search/score/rescoring.h"

namespace prefilter {
namespace {

// Each takes GPU memory, and its copies queue with those of the others.
constexpr unsigned kMostWorkers = 16;

constexpr std::size_t kMostHitsPerBlock = TrialInputs::kMostSymbols / (kLongestPeptide + 2);
static_assert(kMaxTopHits <= kMostHitsPerBlock);

unsigned workersFor(const SearchMethod& method) { return std::min(method.threads(), kMostWorkers); }

}  // namespace

class BatchRescorer::Worker {
 public:
  explicit Worker(const BatchRescorer& owner)
      : owner_(owner),
        peaks_(owner.rule_.tolerance, owner.rule_.weights),
        lister_(owner.space_, owner.method_),
        rescorer_(owner.method_.settings),
        scorer_(owner.make_scorer_(owner.rule_)) {}

  /// No more spectra and hits than one TrialInputs can hold.
  void rescore(std::span<const PreparedSpectrum> spectra, std::span<const HitList> candidates,
               const PeptideTable& peptides, std::span<HitList> rescored) {
    spectra_.clear();
    readings_.clear();
    symbols_.clear();
    trials_.clear();
    hit_of_trial_.clear();
    hit_scores_.clear();
    for (std::size_t i = 0; i < spectra.size(); ++i) addTrials(spectra[i], candidates[i], peptides);
    if (trials_.empty()) return;

    trial_scores_.resize(trials_.size());
    scorer_->score({spectra_, readings_, symbols_}, trials_, trial_scores_);
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      float& best = hit_scores_[hit_of_trial_[i]];
      best = std::max(best, trial_scores_[i]);
    }
    for (std::size_t i = 0, first = 0; i < spectra.size(); first += candidates[i++].size()) {
      rescored[i] = rescorer_.rerank(candidates[i],
                                     std::span(hit_scores_).subspan(first, candidates[i].size()));
    }
  }

 private:
  void addTrials(const PreparedSpectrum& spectrum, const HitList& hits,
                 const PeptideTable& peptides) {
    if (hits.empty()) return;
    lookUpPeptides(hits, peptides, peptides_);
    peaks_.read(spectrum);
    const std::span<const PeakReading> readings = peaks_.readings();
    const auto number = static_cast<std::uint16_t>(spectra_.size());
    spectra_.push_back({seriesFor(spectrum.activation, owner_.space_, owner_.method_.settings),
                        static_cast<std::uint32_t>(readings_.size()),
                        static_cast<std::uint32_t>(readings.size())});
    readings_.insert(readings_.end(), readings.begin(), readings.end());

    for (const Peptide& peptide : peptides_) {
      for (const Hypothesis& hypothesis : lister_.list(spectrum, peptide)) {
        trials_.push_back({hypothesis, static_cast<std::uint32_t>(symbols_.size()),
                           static_cast<std::uint16_t>(peptide.symbols.size()), number});
        hit_of_trial_.push_back(static_cast<std::uint32_t>(hit_scores_.size()));
      }
      symbols_.insert(symbols_.end(), peptide.symbols.begin(), peptide.symbols.end());
      hit_scores_.push_back(kBelowAllScores);
    }
  }

  const BatchRescorer& owner_;
  PeakTable peaks_;
  HypothesisLister lister_;
  Rescorer rescorer_;
  std::unique_ptr<TrialScorer> scorer_;

  std::vector<Peptide> peptides_;
  std::vector<TrialSpectrum> spectra_;
  std::vector<PeakReading> readings_;
  std::vector<Symbol> symbols_;
  std::vector<Trial> trials_;
  std::vector<std::uint32_t> hit_of_trial_;
  std::vector<float> trial_scores_;
  std::vector<float> hit_scores_;
};

BatchRescorer::BatchRescorer(const SearchSpace& space, const SearchMethod& method,
                             MakeScorer make_scorer)
    : space_(space),
      method_(method),
      rule_(matchRuleOf(space.alphabet, method.settings)),
      make_scorer_(std::move(make_scorer)),
      workers_(workersFor(method)) {}

BatchRescorer::~BatchRescorer() = default;

std::uint64_t BatchRescorer::gpuBytes(const SearchMethod& method) {
  return workersFor(method) * TrialScorer::kGpuBytes;
}

std::vector<HitList> BatchRescorer::rescore(std::span<const PreparedSpectrum> spectra,
                                            std::span<const HitList> candidates,
                                            const PeptideTable& peptides) {
  const std::size_t block_size =
      std::min(kMostHitsPerBlock / method_.settings.depth(), TrialInputs::kMostSpectra);
  std::vector<HitList> rescored(spectra.size());
  const auto rescoreBlock = [&](std::size_t block, unsigned number) {
    std::unique_ptr<Worker>& worker = workers_[number];
    if (!worker) worker = std::make_unique<Worker>(*this);
    const std::size_t first = block * block_size;
    const std::size_t count = std::min(block_size, spectra.size() - first);
    worker->rescore(spectra.subspan(first, count), candidates.subspan(first, count), peptides,
                    std::span(rescored).subspan(first, count));
  };
  parallelFor(divideRoundingUp(spectra.size(), block_size), workersFor(method_), rescoreBlock);
  return rescored;
}

}  // namespace prefilter
