#include "crosslinks/link_error_rates.h"

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <string_view>

#include "peptides/peptide_description.h"

namespace prefilter {
namespace {

void ratePairs(std::span<LinkedSpectrum* const> group, const LinkablePeptides& peptides) {
  std::vector<Competitor> spectra;
  for (const LinkedSpectrum* spectrum : group) {
    const LinkMatch& match = spectrum->matches.front();
    spectra.push_back({match.score, decoysIn(match, peptides)});
  }
  const std::vector<float> q_values = qValuesOf(spectra);
  for (std::size_t i = 0; i < group.size(); ++i) group[i]->rates.q_value = q_values[i];

  // A pair of residues competes with its best spectrum.
  std::map<std::array<Position, 2>, std::size_t> numbers;
  std::vector<Competitor> links;
  std::vector<std::size_t> link_of(group.size());
  for (std::size_t i = 0; i < group.size(); ++i) {
    const auto [entry, is_new] =
        numbers.try_emplace(residuePairOf(group[i]->matches.front(), peptides), links.size());
    if (is_new) links.push_back(spectra[i]);
    Competitor& link = links[link_of[i] = entry->second];
    link.score = std::max(link.score, spectra[i].score);
  }
  const std::vector<float> link_q_values = qValuesOf(links);
  for (std::size_t i = 0; i < group.size(); ++i) group[i]->link_q_value = link_q_values[link_of[i]];
}

void rateSingles(std::span<LinkedSpectrum* const> group, const LinkablePeptides& peptides) {
  FirstHits hits;
  for (const LinkedSpectrum* spectrum : group) {
    const LinkMatch& match = spectrum->matches.front();
    hits.push_back({.peptide = match.a.row,
                    .score = match.score,
                    .is_decoy = decoysIn(match, peptides) > 0,
                    .is_shifted = match.kind != LinkKind::kLinear});
  }
  estimateErrorRates(hits);
  for (std::size_t i = 0; i < group.size(); ++i) group[i]->rates = hits[i];
}

}  // namespace

std::vector<float> qValuesOf(std::span<const Competitor> competitors) {
  std::vector<std::size_t> order(competitors.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return competitors[i].score <= 0; });
  const auto scoreOf = [&](std::size_t i) { return competitors[i].score; };
  std::ranges::sort(order, std::greater{}, scoreOf);

  std::vector<float> q_values(competitors.size(), 1);
  std::array<double, 3> counts{};
  for (std::size_t i = 0; i < order.size(); ++i) {
    ++counts[competitors[order[i]].decoys];
    const auto [tt, td, dd] = counts;
    // A threshold cannot part equal scores.
    if (tt == 0 || (i + 1 < order.size() && scoreOf(order[i + 1]) == scoreOf(order[i]))) continue;
    q_values[order[i]] = static_cast<float>(std::clamp((td - dd) / tt, 0.0, 1.0));
  }
  for (std::size_t i = order.size(); i-- > 1;) {
    q_values[order[i - 1]] = std::min(q_values[order[i - 1]], q_values[order[i]]);
  }
  return q_values;
}

std::array<Position, 2> residuePairOf(const LinkMatch& match, const LinkablePeptides& peptides) {
  using Origin = LinkablePeptides::Origin;
  std::vector<Origin> of_a;
  std::vector<Origin> of_b;
  peptides.listOrigins(match.a, of_a);
  peptides.listOrigins(match.b, of_b);
  auto a = of_a.begin();
  auto b = of_b.begin();
  if (match.is_within_protein) {
    a = std::ranges::find_first_of(of_a, of_b, {}, &Origin::family, &Origin::family);
    b = std::ranges::find(of_b, a->family, &Origin::family);
  }
  std::array positions{a->position + match.a.site.value_or(0),
                       b->position + match.b.site.value_or(0)};
  std::ranges::sort(positions);
  return positions;
}

int decoysIn(const LinkMatch& match, const LinkablePeptides& peptides) {
  const auto decoys = [&](const LinkedPeptide& peptide) {
    return spellingOf(peptides[peptide.row], peptides.space().database).is_decoy ? 1 : 0;
  };
  return decoys(match.a) + (match.isPair() ? decoys(match.b) : 0);
}

void estimateLinkErrorRates(std::span<LinkedSpectrum> spectra, const LinkablePeptides& peptides) {
  std::vector<LinkedSpectrum*> singles;
  std::vector<LinkedSpectrum*> within;
  std::vector<LinkedSpectrum*> between;
  for (LinkedSpectrum& spectrum : spectra) {
    const LinkMatch& match = spectrum.matches.front();
    auto& pairs = match.is_within_protein ? within : between;
    (match.isPair() ? pairs : singles).push_back(&spectrum);
  }
  rateSingles(singles, peptides);
  ratePairs(within, peptides);
  ratePairs(between, peptides);
}

}  // namespace prefilter
