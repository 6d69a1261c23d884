#include "reduction/selection.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "reduction/protein_pairs.h"

namespace prefilter {
namespace {

/// An entry that a hit lies in.
struct Nominee {
  Place place;
  std::uint32_t length;
  float lead;
};

void sortDistinct(std::vector<Entry>& entries) {
  std::ranges::sort(entries);
  entries.erase(std::ranges::unique(entries).begin(), entries.end());
}

}  // namespace

void Selection::add(std::span<const HitList> lists, const PeptideTable& peptides) {
  struct Standing {
    std::uint32_t hits = 0;
    float lead = std::numeric_limits<float>::lowest();
  };
  std::vector<Standing> standings(peptides.size());
  for (const HitList& hits : lists) {
    chance_.add(hits);
    for (std::size_t i = 0; i < std::min(hits.size(), top_hits_); ++i) {
      Standing& standing = standings[hits[i].row];
      standing.lead = std::max(standing.lead, static_cast<float>(ChanceModel::lead(hits, i)));
      ++standing.hits;
      ++hits_;
    }
  }
  for (std::size_t row = 0; row < standings.size(); ++row) {
    const auto [hits, lead] = standings[row];
    if (hits == 0) continue;
    const Peptide peptide = peptides[row];
    for (const Place place : peptide.places) {
      const Entry entry = options_.level == EntryLevel::kProtein
                              ? wholeProtein(space_.database.proteinAt(place))
                              : Entry{place, peptide.length()};
      nominees_.writeRecord(Nominee{entry.place, static_cast<std::uint32_t>(entry.length), lead});
      residues_hit_ += hits * entry.length;
    }
  }
}

void Selection::forEachEntry(const std::function<void(Entry)>& visit, std::size_t most_in_memory) {
  if (options_.keep_all) {
    for (std::size_t i = 0; i < space_.database.size(); ++i) visit(wholeProtein(i));
    return;
  }
  // Each pass takes the entries from `begin` on that it has room for.
  constexpr Entry kBeyondAll{std::numeric_limits<Place>::max()};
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

void Selection::forEachKept(const std::function<void(Entry)>& visit) {
  const auto partners = pairProteins(space_.database, space_.decoys);
  const double least_lead = leastLead();
  nominees_.forEachRecord<Nominee>([&](const Nominee& nominee) {
    if (nominee.lead < least_lead) return;
    const Entry entry{nominee.place, nominee.length};
    visit(entry);
    const std::size_t protein = space_.database.proteinAt(entry.place);
    const std::optional<std::size_t> partner = partners[protein];
    if (!partner) return;
    if (options_.level == EntryLevel::kProtein) {
      visit(wholeProtein(*partner));
    } else if (space_.decoys.generated) {
      visit(counterpart(entry, protein, *partner));
    }
  });
}

Entry Selection::wholeProtein(std::size_t protein) const {
  return {space_.database.startOf(protein), space_.database.sequence(protein).size()};
}

/// Chance hits fall at random, so n of them cover 1 - exp(-n * their size / the database's).
double Selection::leastLead() const {
  if (hits_ == 0) return 0;
  const double entries_per_hit = space_.database.decoyCount() > 0 ? 2 : 1;
  const double residues_per_hit =
      entries_per_hit * static_cast<double>(residues_hit_) / static_cast<double>(hits_);
  const auto residues = static_cast<double>(space_.database.residues().size());
  return chance_.leadReachedBy(-std::log1p(-options_.chance_share) * residues / residues_per_hit);
}

/// Where decoySequence() puts a peptide, or took it from.
Entry Selection::counterpart(Entry peptide, std::size_t protein, std::size_t partner) const {
  const ProteinDatabase& database = space_.database;
  Place place = peptide.place;
  if (space_.digestion.specificity == Specificity::kNone) {
    const Place chain_begin = database.residues().rfind(kChainEnd, place) + 1;
    const Place chain_end = database.residues().find(kChainEnd, place);
    place = chain_begin + (chain_end - place - peptide.length);
  }
  return {database.startOf(partner) + (place - database.startOf(protein)), peptide.length};
}

}  // namespace prefilter
