#include "identify/rank/site_localizer.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace prefilter {
namespace {

// The score is the logarithm of the odds between unrelated peptides. Arrangements differ in a few
// ions, which come and go together, so it overstates the odds between them.
constexpr double kScorePerLogOdds = 2;

const Alphabet::Choices& choicesAt(std::size_t site, const Peptide& peptide,
                                   const SearchSpace& space) {
  const Alphabet& alphabet = space.alphabet;
  const std::size_t length = peptide.length();
  const char letter = alphabet.letter(peptide.symbols[std::clamp<std::size_t>(site, 1, length)]);
  if (site > 0 && site <= length) return alphabet.residue(letter);

  const bool of_protein = std::ranges::any_of(peptide.positions, [&](Position position) {
    const char* const first = &space.database.residues()[position];
    if (site > 0) return first[length] == kChainEnd;
    return first[-1] == kChainEnd ||
           (space.digestion.clip_methionine && first[-1] == 'M' && first[-2] == kChainEnd);
  });
  return site == 0 ? alphabet.nTerminus(letter, of_protein)
                   : alphabet.cTerminus(letter, of_protein);
}

}  // namespace

void SiteLocalizer::listOptions(const Peptide& peptide) {
  bare_.assign(peptide.symbols.begin(), peptide.symbols.end());
  deltas_.clear();
  options_.clear();
  for (std::size_t site = 0; site < bare_.size(); ++site) {
    const Alphabet::Choices& choices = choicesAt(site, peptide, space_);
    const Symbol stated = peptide.symbols[site];
    if (stated != choices.standard && std::ranges::count(choices.variable, stated) == 0) continue;
    bare_[site] = choices.standard;
    for (const Symbol symbol : choices.variable) {
      const Mass delta = space_.alphabet.mass(symbol) - space_.alphabet.mass(choices.standard);
      options_.push_back({static_cast<std::uint16_t>(site), symbol, delta});
      if (symbol == stated) deltas_.push_back(delta);
    }
  }
  std::ranges::sort(deltas_);
  std::erase_if(options_,
                [&](Option option) { return !std::ranges::binary_search(deltas_, option.delta); });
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
