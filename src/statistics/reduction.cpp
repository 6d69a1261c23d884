#include "statistics/reduction.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <vector>

#include "base/distinct_sorter.h"
#include "peptides/proteins/decoy_pairs.h"

namespace prefilter {
namespace {

// The default share then allows an e-value of 0.03, about where a good run has 1% FDR.
constexpr double kEValuePerShare = 0.15;

/// How well a peptide did at best, among its unshifted hits or among its shifted ones.
struct Standing {
  float lead = std::numeric_limits<float>::lowest();
  float score = std::numeric_limits<float>::lowest();
};

struct HitOccurrence {
  Position position : 48;
  std::uint64_t length : 15;
  std::uint64_t is_shifted : 1;
  Standing standing;
};

struct RowTally {
  std::uint64_t hits = 0;
  Standing best;
};

/// Of the shifted or the unshifted hits. Without `matches`, all count as unshifted.
std::unordered_map<std::uint32_t, RowTally> tallyByRow(std::span<const HitList> lists,
                                                       std::span<const MatchList> matches,
                                                       std::size_t top_hits, bool is_shifted) {
  std::unordered_map<std::uint32_t, RowTally> tallies;
  for (std::size_t spectrum = 0; spectrum < lists.size(); ++spectrum) {
    const HitList& hits = lists[spectrum];
    for (std::size_t i = 0; i < std::min(hits.size(), top_hits); ++i) {
      const Match* const match = matches.empty() ? nullptr : &matches[spectrum][i];
      if ((match != nullptr && match->isShifted()) != is_shifted) continue;
      auto& [count, best] = tallies[hits[i].row];
      ++count;
      best.lead = std::max(best.lead, static_cast<float>(ChanceModel::lead(hits, i)));
      if (match != nullptr) best.score = std::max(best.score, static_cast<float>(match->score));
    }
  }
  return tallies;
}

}  // namespace

LeastScores leastScoresToKeep(const FirstHits& hits, bool has_decoys, const ScoreOptions& score) {
  if (!has_decoys) {
    return score.isCalibrated() ? LeastScores{kLeastConfidentScore, kLeastConfidentScore}
                                : kNoScoreSuffices;
  }
  LeastScores least{leastPlausibleScore(hits, false), leastPlausibleScore(hits, true)};
  // A file of the database that has its own FDR may accept lower scores.
  const auto reach = [&](const FirstHit& hit) {
    float& of_pool = least[hit.is_shifted ? 1 : 0];
    of_pool = std::min(of_pool, hit.score);
  };
  for (const FirstHit& hit : hits) {
    if (hit.q_value <= kUsualFdr) reach(hit);
  }
  for (const FirstHit* const hit : acceptedPeptides(hits)) reach(*hit);
  return least;
}

void DatabaseReducer::add(std::span<const HitList> lists, const PeptideTable& peptides,
                          std::span<const MatchList> matches) {
  Search& search = searches_.back();
  for (std::size_t i = 0; i < lists.size(); ++i) {
    // The list of a further peptide has lost its chance hits.
    if (matches.empty() || matches[i].empty() || !matches[i].front().precursor.is_further)
      search.chance.add(lists[i]);
  }
  const ProteinDatabase& database = space_.database;
  constexpr std::size_t kOccurrencesPerBlock = 65'536;
  std::vector<HitOccurrence> block;
  std::string buffer;
  for (const bool is_shifted : {false, true}) {
    for (const auto& [row, tally] : tallyByRow(lists, matches, search.top_hits, is_shifted)) {
      const Peptide peptide = peptides[row];
      search.hits += tally.hits;
      for (const Position position : peptide.positions) {
        if (block.size() == kOccurrencesPerBlock)
          search.occurrences.push_back(spool_.store(std::exchange(block, {}), buffer));
        block.push_back({position & ((Position{1} << 48) - 1), peptide.length() & 0x7FFFU,
                         is_shifted ? 1U : 0U, tally.best});
        search.residues_hit +=
            tally.hits * (options_.level == EntryLevel::kProtein
                              ? database.sequence(database.proteinAt(position)).size()
                              : peptide.length());
      }
    }
  }
  search.occurrences.push_back(spool_.store(block, buffer));
}

void DatabaseReducer::forEachEntry(const std::function<void(Entry)>& visit,
                                   std::size_t most_in_memory) const {
  if (options_.level == EntryLevel::kProtein) {
    forEachKeptProtein(visit);
    return;
  }
  const ProteinDatabase& database = space_.database;
  const auto partners = pairProteins(database, space_.decoys);
  DistinctSorter<Entry> entries(most_in_memory, spool_);
  forEachKeptPeptide([&](Entry peptide) {
    entries.add(peptide);
    if (!space_.decoys.generated) return;
    const std::size_t protein = database.proteinAt(peptide.position);
    if (const auto partner = partners[protein])
      entries.add(counterpart(peptide, protein, *partner));
  });
  entries.forEach(visit);
}

void DatabaseReducer::forEachKeptPeptide(const std::function<void(Entry)>& visit) const {
  std::vector<HitOccurrence> hits;
  std::string buffer;
  for (const Search& search : searches_) {
    const double least_lead = leastLead(search);
    const double least_of_leader = leastScoreOfLeader(search);
    for (const Spool::Block block : search.occurrences) {
      spool_.load(block, hits, buffer);
      for (const auto& [position, length, is_shifted, standing] : hits) {
        if ((standing.lead >= least_lead && standing.score >= least_of_leader) ||
            standing.score >= search.least_scores[is_shifted])
          visit({position, length});
      }
    }
  }
}

void DatabaseReducer::forEachKeptProtein(const std::function<void(Entry)>& visit) const {
  const ProteinDatabase& database = space_.database;
  std::vector<bool> is_selected(database.size(), options_.keep_all);
  forEachKeptPeptide(
      [&](Entry peptide) { is_selected[database.proteinAt(peptide.position)] = true; });
  const auto partners = pairProteins(database, space_.decoys);
  for (std::size_t protein = 0; protein < database.size(); ++protein) {
    if (is_selected[protein] || is_selected[partners[protein].value_or(protein)]) {
      visit(wholeProtein(protein));
    }
  }
}

Entry DatabaseReducer::wholeProtein(std::size_t protein) const {
  return {space_.database.startOf(protein), space_.database.sequence(protein).size()};
}

/// Chance hits fall at random, so n of them cover 1 - exp(-n * their size / the database's).
double DatabaseReducer::leastLead(const Search& search) const {
  if (search.hits == 0) return 0;
  const double entries_per_hit = space_.database.decoyCount() > 0 ? 2 : 1;
  const double residues_per_hit =
      entries_per_hit * static_cast<double>(search.residues_hit) / static_cast<double>(search.hits);
  const auto residues = static_cast<double>(space_.database.residues().size());
  const double cover = -std::log1p(-options_.chance_fraction) * search.chance_part;
  return search.chance.leadReachedBy(cover * residues / residues_per_hit);
}

/// In a large database nearly all weak hits are chance. The next engine would meet them without the
/// crowd that they were the best of, take them for good hits, and so accept fewer right ones.
double DatabaseReducer::leastScoreOfLeader(const Search& search) const {
  if (!search.is_calibrated || options_.level != EntryLevel::kProtein ||
      space_.database.residues().size() <= kResiduesOfLargeDatabase)
    return -std::numeric_limits<double>::infinity();
  // The files of a cohort divide the share, but a spectrum's e-value means the same in each.
  const double share = std::max(options_.chance_fraction, ReductionOptions{}.chance_fraction);
  return -std::log10(kEValuePerShare * -std::log1p(-share));
}

/// Where decoySequence() puts a peptide, or took it from.
Entry DatabaseReducer::counterpart(Entry peptide, std::size_t protein, std::size_t partner) const {
  const ProteinDatabase& database = space_.database;
  Position position = peptide.position;
  if (space_.digestion.specificity == Specificity::kNone) {
    const Position chain_begin = database.residues().rfind(kChainEnd, position) + 1;
    const Position chain_end = database.residues().find(kChainEnd, position);
    position = chain_begin + (chain_end - position - peptide.length);
  }
  return {database.startOf(partner) + (position - database.startOf(protein)), peptide.length};
}

}  // namespace prefilter
