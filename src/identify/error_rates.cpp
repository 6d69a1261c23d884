#include "identify/error_rates.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace prefilter {
namespace {

using HitPointers = std::vector<FirstHit*>;

/// `hits` are best first. Equal scores get equal values.
void assignQValues(const HitPointers& hits, float FirstHit::*value) {
  auto decoys = static_cast<std::size_t>(std::ranges::count(hits, true, &FirstHit::is_decoy));
  float least = 1;
  for (std::size_t accepted = hits.size(); accepted > 0; --accepted) {
    FirstHit& hit = *hits[accepted - 1];
    const bool is_last_of_its_score = accepted == hits.size() || hits[accepted]->score != hit.score;
    if (is_last_of_its_score && decoys < accepted) {
      least =
          std::min(least, static_cast<float>(decoys + 1) / static_cast<float>(accepted - decoys));
    }
    hit.*value = least;
    decoys -= hit.is_decoy ? 1 : 0;
  }
}

/// Fits decoys per target with steps that rise as the score falls (isotonic regression).
void assignPeps(const HitPointers& hits) {
  struct Step {
    std::size_t end;
    double decoys;
    double targets;
  };
  std::vector<Step> steps;
  for (std::size_t end = 0; end < hits.size();) {
    // The same extra decoy as the FDR has, so that no hit is certain.
    Step step{end, end == 0 ? 1.0 : 0.0, 0};
    for (; step.end < hits.size() && hits[step.end]->score == hits[end]->score; ++step.end) {
      ++(hits[step.end]->is_decoy ? step.decoys : step.targets);
    }
    end = step.end;
    for (;
         !steps.empty() && steps.back().decoys * step.targets >= step.decoys * steps.back().targets;
         steps.pop_back()) {
      step.decoys += steps.back().decoys;
      step.targets += steps.back().targets;
    }
    steps.push_back(step);
  }
  std::size_t next = 0;
  for (const auto [end, decoys, targets] : steps) {
    const float pep = decoys < targets ? static_cast<float>(decoys / targets) : 1;
    for (; next < end; ++next) hits[next]->pep = pep;
  }
}

void sortBestFirst(HitPointers& hits) { std::ranges::sort(hits, std::greater{}, &FirstHit::score); }

void assignPeptideQValues(HitPointers& hits) {
  std::ranges::sort(hits, std::greater{},
                    [](const FirstHit* hit) { return std::pair(hit->peptide, hit->score); });
  HitPointers best_of_peptides;
  std::ranges::unique_copy(hits, std::back_inserter(best_of_peptides), {}, &FirstHit::peptide);
  sortBestFirst(best_of_peptides);
  assignQValues(best_of_peptides, &FirstHit::peptide_q_value);
  for (std::size_t i = 1; i < hits.size(); ++i) {
    if (hits[i]->peptide == hits[i - 1]->peptide) {
      hits[i]->peptide_q_value = hits[i - 1]->peptide_q_value;
    }
  }
}

}  // namespace

void estimateQValues(std::vector<FirstHit*> hits) {
  sortBestFirst(hits);
  assignQValues(hits, &FirstHit::q_value);
}

IdentifiedCounts estimateErrorRates(FirstHits& hits) {
  for (const bool is_shifted : {false, true}) {
    HitPointers group;
    for (FirstHit& hit : hits) {
      if (hit.is_shifted == is_shifted) group.push_back(&hit);
    }
    sortBestFirst(group);
    assignQValues(group, &FirstHit::q_value);
    assignPeps(group);
    assignPeptideQValues(group);
  }

  IdentifiedCounts counts;
  std::vector<std::uint64_t> peptides;
  for (const FirstHit& hit : hits) {
    counts.spectra += hit.isIdentified() ? 1 : 0;
    counts.shifted_spectra += hit.isIdentified() && hit.is_shifted ? 1 : 0;
    if (!hit.is_decoy && hit.peptide_q_value <= kUsualFdr) peptides.push_back(hit.peptideKey());
  }
  std::ranges::sort(peptides);
  counts.peptides = peptides.size() - std::ranges::unique(peptides).size();
  return counts;
}

}  // namespace prefilter
