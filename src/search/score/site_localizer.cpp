#include "search/score/site_localizer.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace prefilter {
namespace {

// The score is the logarithm of the odds between unrelated peptides. Arrangements differ in a few
// ions, which come and go together, so it overstates the odds between them.
constexpr double kScorePerLogOdds = 2;

/// A terminus counts as a protein's if it is so at any of the peptide's positions.
Stretch stretchOf(const Peptide& peptide, const SearchSpace& space) {
  const char* const residues = space.database.residues().data();
  Stretch stretch{residues + peptide.positions.front(), peptide.length()};
  for (const Position position : peptide.positions) {
    stretch.starts_protein |= space.digestion.startsProtein(residues + position);
    stretch.ends_protein |= residues[position + stretch.length] == kChainEnd;
  }
  return stretch;
}

}  // namespace

void SiteLocalizer::listOptions(const Peptide& peptide) {
  bare_.assign(peptide.symbols.begin(), peptide.symbols.end());
  deltas_.clear();
  options_.clear();
  const Stretch stretch = stretchOf(peptide, space_);
  const Channel& channel = *std::ranges::min_element(
      space_.alphabet.channels(), {},
      [&](const Channel& one) { return one.modificationsOf(stretch, peptide.symbols); });
  for (std::size_t site = 0; site < bare_.size(); ++site) {
    const SiteChoices& choices = channel.at(stretch, site);
    const Symbol stated = peptide.symbols[site];
    if (stated != choices.standard && choices.indexOf(stated) == choices.variable_count) continue;
    bare_[site] = choices.standard;
    for (const Symbol symbol : choices.variable()) {
      const Mass delta = space_.alphabet.mass(symbol) - space_.alphabet.mass(choices.standard);
      options_.push_back({static_cast<std::uint16_t>(site), symbol, delta});
      if (symbol == stated) deltas_.push_back(delta);
    }
  }
  std::ranges::sort(deltas_);
  std::erase_if(options_, [&](Option option) {
    return !std::ranges::binary_search(deltas_, option.delta) || blocksAnEnd(option, peptide);
  });
}

bool SiteLocalizer::blocksAnEnd(Option option, const Peptide& peptide) {
  if (!protease_.blocks_cut[option.symbol]) return false;
  const Symbol plain = std::exchange(bare_[option.site], option.symbol);
  const bool blocks = std::ranges::none_of(peptide.positions, [&](Position position) {
    return protease_.allowsEnds(&space_.database.residues()[position], bare_);
  });
  bare_[option.site] = plain;
  return blocks;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the peptide has modifications
bool SiteLocalizer::arrange(std::size_t next) {
  if (next == deltas_.size()) {
    arrangements_.insert(arrangements_.end(), chosen_.begin(), chosen_.end());
    return arrangements_.size() <= kMostArrangements * deltas_.size();
  }
  // Dead ends, too, must not take for ever.
  if (++steps_ > kMostArrangements * deltas_.size()) return false;
  // Equal modifications take ascending sites, so that no arrangement comes twice.
  const bool repeats = next > 0 && deltas_[next] == deltas_[next - 1];
  for (std::size_t i = repeats ? chosen_[next - 1] + 1 : 0; i < options_.size(); ++i) {
    const auto sharesSite = [&](std::size_t other) {
      return options_[other].site == options_[i].site;
    };
    if (options_[i].delta != deltas_[next] ||
        std::ranges::any_of(std::span(chosen_).first(next), sharesSite)) {
      continue;
    }
    chosen_[next] = i;
    if (!arrange(next + 1)) return false;
  }
  return true;
}

std::vector<SiteProbability> SiteLocalizer::localize(const PreparedSpectrum& spectrum,
                                                     const Peptide& peptide) {
  const auto isVariable = [&](Symbol symbol) { return space_.alphabet.isVariable(symbol); };
  if (std::ranges::none_of(peptide.symbols, isVariable)) return {};
  listOptions(peptide);
  chosen_.resize(deltas_.size());
  arrangements_.clear();
  steps_ = 0;
  if (deltas_.empty() || !arrange(0)) return {};

  const auto arrangement = [&](std::size_t index) {
    return std::span(arrangements_).subspan(index * deltas_.size(), deltas_.size());
  };
  std::vector<double> scores(arrangements_.size() / deltas_.size());
  if (scores.size() > 1) {
    MatchScorer& scorer = scorer_ ? *scorer_ : scorer_.emplace(space_, method_);
    scorer.setSpectrum(spectrum);
    std::vector<Symbol> symbols;
    for (std::size_t index = 0; index < scores.size(); ++index) {
      symbols = bare_;
      for (const std::size_t i : arrangement(index)) symbols[options_[i].site] = options_[i].symbol;
      scores[index] = scorer.score({peptide.mass, symbols, peptide.positions});
    }
  }

  const double best = std::ranges::max(scores);
  std::vector<double> odds(options_.size());
  double total = 0;
  for (std::size_t index = 0; index < scores.size(); ++index) {
    const double weight = std::exp((scores[index] - best) / kScorePerLogOdds);
    for (const std::size_t i : arrangement(index)) odds[i] += weight;
    total += weight;
  }
  std::vector<SiteProbability> sites(options_.size());
  for (std::size_t i = 0; i < sites.size(); ++i) {
    // Further digits would mean nothing.
    const auto probability = static_cast<float>(std::round(1000 * odds[i] / total) / 1000);
    sites[i] = {options_[i].site, options_[i].symbol, probability};
  }
  return sites;
}

}  // namespace prefilter
