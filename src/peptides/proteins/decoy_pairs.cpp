#include "peptides/proteins/decoy_pairs.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace prefilter {
namespace {

using Partners = std::vector<std::optional<std::size_t>>;

void join(Partners& partners, std::size_t a, std::size_t b) {
  partners[a] = b;
  partners[b] = a;
}

void pairByAccession(const ProteinDatabase& database, const DecoySource& decoys,
                     Partners& partners) {
  std::multimap<std::string_view, std::size_t> single_targets;
  for (std::size_t i = 0; i < database.size(); ++i) {
    if (!database.protein(i).is_decoy) single_targets.emplace(database.protein(i).accession, i);
  }
  for (std::size_t i = 0; i < database.size(); ++i) {
    if (!database.protein(i).is_decoy) continue;
    const auto [target, end] =
        single_targets.equal_range(untaggedAccession(database.protein(i), decoys));
    if (target == end) continue;
    join(partners, i, target->second);
    single_targets.erase(target);
  }
}

void pairByLength(const ProteinDatabase& database, Partners& partners) {
  const auto singlesByLength = [&](bool is_decoy) {
    std::vector<std::size_t> singles;
    for (std::size_t i = 0; i < database.size(); ++i) {
      if (!partners[i] && database.protein(i).is_decoy == is_decoy) singles.push_back(i);
    }
    std::ranges::sort(singles, {},
                      [&](std::size_t i) { return std::pair(database.sequence(i).size(), i); });
    return singles;
  };
  std::vector<std::size_t> fewer = singlesByLength(true);
  std::vector<std::size_t> more = singlesByLength(false);
  if (fewer.size() > more.size()) fewer.swap(more);
  for (std::size_t i = 0; i < fewer.size(); ++i) {
    join(partners, fewer[i], more[i * more.size() / fewer.size()]);
  }
}

}  // namespace

std::string untaggedAccession(const Protein& protein, const DecoySource& decoys) {
  return protein.is_decoy ? withoutTag(protein.accession, decoys.tag) : protein.accession;
}

Partners pairProteins(const ProteinDatabase& database, const DecoySource& decoys) {
  Partners partners(database.size());
  if (decoys.generated) {
    const std::size_t targets = database.size() / 2;
    for (std::size_t i = 0; i < targets; ++i) join(partners, i, targets + i);
  } else {
    pairByAccession(database, decoys, partners);
    pairByLength(database, partners);
  }
  return partners;
}

}  // namespace prefilter
