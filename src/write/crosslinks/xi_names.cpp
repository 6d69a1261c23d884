// The rules are those of Protein.java in the source of xiFDR, and of SimpleFASTA.py in that of
// xi-mzidentml-converter, which reads the FASTA file for xiVIEW.
#include "write/crosslinks/xi_names.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "base/list_item.h"
#include "base/text.h"
#include "peptides/proteins/decoy_pairs.h"

namespace prefilter {
namespace {

constexpr std::array<std::string_view, 6> kXiDecoyPrefixes{
    "REV_", "RAN_", "DECOY:", "REVERSE_", "RANDOM_", "SHUFFLE_"};

bool isUniProt(std::string_view accession) {
  return (accession.starts_with("sp|") || accession.starts_with("tr|")) &&
         std::ranges::count(accession, '|') >= 2;
}

/// What lies between the first bar and the last, by which xiVIEW also finds a sequence.
std::string_view numberIn(std::string_view accession) {
  const std::size_t begin = accession.find('|') + 1;
  const std::size_t end = accession.rfind('|');
  return begin > 0 && begin < end ? accession.substr(begin, end - begin) : accession;
}

std::string inUpperCase(std::string_view text) {
  std::string upper(text);
  std::ranges::transform(upper, upper.begin(), upperCase);
  return upper;
}

/// xiFDR would shorten a UniProt accession, though not a decoy's, and take RAN_HUMAN for a decoy.
std::string keptByXiFdr(std::string name) {
  if (isUniProt(name)) std::ranges::replace(name, '|', '_');
  const bool looks_like_decoy = std::ranges::any_of(kXiDecoyPrefixes, [&](std::string_view prefix) {
    return startsWithIgnoringCase(name, prefix);
  });
  return looks_like_decoy ? concat('_', name) : name;
}

}  // namespace

std::vector<std::string> xiProteinNames(const LinkablePeptides& peptides, XiReader reader) {
  const SearchSpace& space = peptides.space();
  std::vector<std::string> names(space.database.size());
  std::vector<std::size_t> families;
  std::unordered_map<std::string, std::size_t> proteins_by_number;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (peptides.familyOf(i) != i) continue;
    families.push_back(i);
    names[i] = untaggedAccession(space.database.protein(i), space.decoys);
    ++proteins_by_number[inUpperCase(numberIn(names[i]))];
  }

  std::unordered_set<std::string> taken;
  for (const std::size_t family : families) {
    const std::string_view number = numberIn(names[family]);
    const bool is_shortened =
        isUniProt(names[family]) && proteins_by_number[inUpperCase(number)] == 1;
    std::string name = concat(ListItem{is_shortened ? number : std::string_view(names[family])});
    if (reader == XiReader::kFdr) name = keptByXiFdr(name);
    // xiFDR ignores case when it asks whether a link lies within one protein.
    while (!taken.insert(reader == XiReader::kFdr ? inUpperCase(name) : name).second) name += '_';
    names[family] = name;
  }
  return names;
}

}  // namespace prefilter
