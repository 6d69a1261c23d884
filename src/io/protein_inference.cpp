// OpenMS decides which group a shared peptide counts for. Release 2.6 has no picked FDR, and the
// header of its grouping needs a library that Debian leaves out, so those two steps are here.
#include "io/protein_inference.h"

#include <OpenMS/ANALYSIS/ID/PeptideProteinResolution.h>
#include <OpenMS/CONCEPT/LogStream.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "peptides/decoy_pairs.h"

namespace prefilter {
namespace {

using Indices = std::vector<std::size_t>;

/// A vector up to OpenMS 3.4, and a class of its own from 3.5 on.
template <typename List>
List listTakenBy(void (OpenMS::PeptideProteinResolution::*)(OpenMS::ProteinIdentification&, List&));
using IdentificationList = decltype(listTakenBy(&OpenMS::PeptideProteinResolution::resolveGraph));

/// A peptide that a target has says nothing of a decoy.
Indices proteinsOf(const FoundPeptide& peptide, const ProteinDatabase& database) {
  Indices proteins;
  for (const Evidence& at : peptide.evidence) {
    if (database.protein(at.protein).is_decoy != peptide.best->is_decoy) continue;
    proteins.push_back(database.firstWithAccessionOf(at.protein));
  }
  std::ranges::sort(proteins);
  proteins.erase(std::ranges::unique(proteins).begin(), proteins.end());
  return proteins;
}

/// Each with all of its proteins' peptides. Those with the most come first, and then those with the
/// better ones.
std::vector<ProteinGroup> groupsWithEqualPeptides(
    const std::map<std::size_t, Indices>& by_protein) {
  std::map<Indices, Indices> by_peptides;
  for (const auto& [protein, peptides] : by_protein) by_peptides[peptides].push_back(protein);
  std::vector<ProteinGroup> groups;
  groups.reserve(by_peptides.size());
  for (const auto& [peptides, proteins] : by_peptides) groups.push_back({proteins, peptides});
  std::ranges::stable_sort(groups, std::greater{},
                           [](const ProteinGroup& group) { return group.peptides.size(); });
  return groups;
}

/// For each set of groups that share a peptide, the one that it counts for. Groups are named by
/// their place in the order of preference.
void resolveShared(std::map<Indices, std::size_t>& winners) {
  if (winners.empty()) return;
  IdentificationList identifications;
  std::map<std::size_t, OpenMS::ProteinIdentification::ProteinGroup> rivals;
  for (const auto& [sharing, winner] : winners) {
    OpenMS::PeptideHit hit;
    for (const std::size_t group : sharing) {
      OpenMS::PeptideEvidence evidence;
      evidence.setProteinAccession(std::to_string(group));
      hit.addPeptideEvidence(evidence);
      rivals[group].accessions = {evidence.getProteinAccession()};
      rivals[group].probability = 1 / (1 + static_cast<double>(group));
    }
    OpenMS::PeptideIdentification identification;
    identification.insertHit(hit);
    identifications.push_back(identification);
  }
  OpenMS::ProteinIdentification run;
  for (const auto& [place, group] : rivals) run.insertIndistinguishableProteins(group);

  OpenMS::PeptideProteinResolution resolution;
  // It would log counts that mean nothing to the user. The macro names no namespace.
  using namespace OpenMS;  // NOLINT(google-build-using-namespace)
  OPENMS_LOG_INFO.setstate(std::ios::failbit);
  resolution.buildGraph(run, identifications);
  OPENMS_LOG_INFO.clear();
  resolution.resolveGraph(run, identifications);
  for (std::size_t i = 0; auto& [sharing, winner] : winners) {
    const OpenMS::PeptideHit& hit = identifications[i++].getHits().front();
    winner = std::stoul(hit.getPeptideEvidences().front().getProteinAccession());
  }
}

/// Leaves each peptide with one of its groups, and drops the groups that then have none.
void resolve(std::vector<ProteinGroup>& groups, std::span<const FoundPeptide> peptides) {
  std::map<std::size_t, Indices> groups_of;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const std::size_t peptide : std::exchange(groups[group].peptides, {})) {
      groups_of[peptide].push_back(group);
    }
  }
  std::map<Indices, std::size_t> winners;
  for (const auto& [peptide, sharing] : groups_of) {
    if (sharing.size() > 1) winners.try_emplace(sharing);
  }
  resolveShared(winners);
  for (const auto& [peptide, sharing] : groups_of) {
    groups[sharing.size() > 1 ? winners[sharing] : sharing.front()].peptides.push_back(peptide);
  }

  // A shared peptide must not vouch for a group that one false peptide has put first.
  const auto isNeeded = [&](std::size_t group) { return !groups[group].peptides.empty(); };
  for (ProteinGroup& group : groups) {
    std::set<std::string_view> all;
    std::set<std::string_view> unique;
    for (const std::size_t peptide : group.peptides) {
      const bool is_unique = std::ranges::count_if(groups_of[peptide], isNeeded) == 1;
      if (peptide == group.peptides.front() || (is_unique && unique.empty())) {
        group.best = *peptides[peptide].best;
      }
      all.insert(peptides[peptide].residues);
      if (is_unique) unique.insert(peptides[peptide].residues);
    }
    group.sequences = all.size();
    group.unique_sequences = unique.size();
  }
  std::erase_if(groups, [](const ProteinGroup& group) { return group.peptides.empty(); });
}

/// Drops each group that has the partner of a protein in a better group.
void pick(std::vector<ProteinGroup>& groups, const SearchSpace& space) {
  const std::vector<std::optional<std::size_t>> partners =
      pairProteins(space.database, space.decoys);
  std::vector<float> scores(space.database.size(), std::numeric_limits<float>::lowest());
  for (const ProteinGroup& group : groups) {
    for (const std::size_t protein : group.proteins) scores[protein] = group.best.score;
  }
  std::erase_if(groups, [&](const ProteinGroup& group) {
    return std::ranges::any_of(group.proteins, [&](std::size_t protein) {
      return partners[protein] && scores[*partners[protein]] > group.best.score;
    });
  });
}

}  // namespace

std::vector<ProteinGroup> inferProteins(std::span<const FoundPeptide> peptides,
                                        const SearchSpace& space) {
  // Doubtful peptides would split groups and win shared peptides, so they get only the proteins
  // that are left. Their groups are mostly false, but the q-values need them.
  std::vector<ProteinGroup> groups;
  std::vector<bool> is_grouped(space.database.size());
  for (const bool takes_confident : {true, false}) {
    std::map<std::size_t, Indices> by_protein;
    for (std::size_t i = 0; i < peptides.size(); ++i) {
      if ((peptides[i].best->peptide_q_value <= kUsualFdr) != takes_confident) continue;
      const Indices proteins = proteinsOf(peptides[i], space.database);
      if (std::ranges::any_of(proteins, [&](std::size_t p) -> bool { return is_grouped[p]; }))
        continue;
      for (const std::size_t protein : proteins) by_protein[protein].push_back(i);
    }
    std::vector<ProteinGroup> further = groupsWithEqualPeptides(by_protein);
    resolve(further, peptides);
    for (ProteinGroup& group : further) {
      for (const std::size_t protein : group.proteins) is_grouped[protein] = true;
      groups.push_back(std::move(group));
    }
  }

  pick(groups, space);
  std::ranges::stable_sort(groups, std::greater{},
                           [](const ProteinGroup& group) { return group.best.score; });
  std::vector<FirstHit*> competitors;
  competitors.reserve(groups.size());
  for (ProteinGroup& group : groups) competitors.push_back(&group.best);
  estimateQValues(std::move(competitors));
  return groups;
}

}  // namespace prefilter
