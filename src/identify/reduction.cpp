#include "identify/reduction.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <vector>

#include "peptides/decoy_pairs.h"

namespace prefilter {
namespace {

/// An entry that a hit lies in.
struct HitEntry {
  Position position;
  std::uint32_t length;
  float lead;
};

void sortDistinct(std::vector<Entry>& entries) {
  std::ranges::sort(entries);
  entries.erase(std::ranges::unique(entries).begin(), entries.end());
}

}  // namespace

void DatabaseReducer::add(std::span<const HitList> lists, const PeptideTable& peptides) {
  struct Standing {
    std::uint32_t hits = 0;
    float lead = std::numeric_limits<float>::lowest();
  };
  std::unordered_map<std::uint32_t, Standing> standings;
  for (const HitList& hits : lists) {
    chance_.add(hits);
    for (std::size_t i = 0; i < std::min(hits.size(), top_hits_); ++i) {
      Standing& standing = standings[hits[i].row];
      standing.lead = std::max(standing.lead, static_cast<float>(ChanceModel::lead(hits, i)));
      ++standing.hits;
      ++hits_;
    }
  }
  for (const auto& [row, standing] : standings) {
    const auto [hits, lead] = standing;
    const Peptide peptide = peptides[row];
    for (const Position position : peptide.positions) {
      const Entry entry = options_.level == EntryLevel::kProtein
                              ? wholeProtein(space_.database.proteinAt(position))
                              : Entry{position, peptide.length()};
      hit_entries_.writeRecord(
          HitEntry{entry.position, static_cast<std::uint32_t>(entry.length), lead});
      residues_hit_ += hits * entry.length;
    }
  }
}

void DatabaseReducer::forEachEntry(const std::function<void(Entry)>& visit,
                                   std::size_t most_in_memory) {
  if (options_.keep_all) {
    for (std::size_t i = 0; i < space_.database.size(); ++i) visit(wholeProtein(i));
    return;
  }
  // Each pass takes the entries from `begin` on that it has room for.
  constexpr Entry kBeyondAll{std::numeric_limits<Position>::max()};
  std::vector<Entry> kept;
  for (Entry begin, end; begin != kBeyondAll; begin = end) {
    end = kBeyondAll;
    kept.clear();
    forEachKept([&](Entry entry) {
      if (entry < begin || entry >= end) return;
      kept.push_back(entry);
      if (kept.size() < most_in_memory) return;
      sortDistinct(kept);
      if (kept.size() <= most_in_memory / 2) return;
      end = kept[most_in_memory / 2];
      kept.resize(most_in_memory / 2);
    });
    sortDistinct(kept);
    std::ranges::for_each(kept, visit);
  }
}

void DatabaseReducer::forEachKept(const std::function<void(Entry)>& visit) {
  const auto partners = pairProteins(space_.database, space_.decoys);
  const double least_lead = leastLead();
  hit_entries_.forEachRecord<HitEntry>([&](const HitEntry& hit_entry) {
    if (hit_entry.lead < least_lead) return;
    const Entry entry{hit_entry.position, hit_entry.length};
    visit(entry);
    const std::size_t protein = space_.database.proteinAt(entry.position);
    const std::optional<std::size_t> partner = partners[protein];
    if (!partner) return;
    if (options_.level == EntryLevel::kProtein) {
      visit(wholeProtein(*partner));
    } else if (space_.decoys.generated) {
      visit(counterpart(entry, protein, *partner));
    }
  });
}

Entry DatabaseReducer::wholeProtein(std::size_t protein) const {
  return {space_.database.startOf(protein), space_.database.sequence(protein).size()};
}

/// Chance hits fall at random, so n of them cover 1 - exp(-n * their size / the database's).
double DatabaseReducer::leastLead() const {
  if (hits_ == 0) return 0;
  const double entries_per_hit = space_.database.decoyCount() > 0 ? 2 : 1;
  const double residues_per_hit =
      entries_per_hit * static_cast<double>(residues_hit_) / static_cast<double>(hits_);
  const auto residues = static_cast<double>(space_.database.residues().size());
  return chance_.leadReachedBy(-std::log1p(-options_.chance_fraction) * residues /
                               residues_per_hit);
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
