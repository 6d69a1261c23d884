#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "openms/openms_search.h"

namespace prefilter::test {
namespace {

CleavageRule tableOfRule(const std::string& rule) {
  ChemistryOptions options;
  options.enzyme_rule = rule;
  return makeChemistry(options, openMsCatalogue()).cleavage;
}

TEST(EnzymeRule, CutsWhereOpenMsDoesInWholeProteins) {
  std::vector<std::string> rules{"(?<=[KF])", "(?<=[KR]{2})(?!P)", "(?<=K)(?<!DK)|(?=[^A-W])",
                                 "(?<=(?:AK|GR))", "(?<=K(?!P))"};
  for (const auto& [name, rule] : openMsCatalogue().enzymes) {
    if (name != kNoEnzyme) rules.push_back(rule);
  }
  const std::vector<std::string> proteins = randomProteins(20, 7);
  for (const std::string& rule : rules) {
    const CleavageRule table = tableOfRule(rule);
    for (const std::string& protein : proteins) {
      const std::string chain = kChainEnd + protein;
      std::vector<std::size_t> cuts;
      for (std::size_t i = 1; i < protein.size(); ++i) {
        if (table.cutsBefore(&chain[i + 1])) cuts.push_back(i);
      }
      std::vector<std::size_t> expected = openMsCatalogue().find_cuts(rule, protein);
      std::erase_if(expected, [&](std::size_t cut) { return cut == 0 || cut == protein.size(); });
      ASSERT_EQ(cuts, expected) << rule;
    }
  }
}

TEST(EnzymeRule, IsRefusedIfTheTableWouldNotFollowIt) {
  const std::map<std::string, std::string> causes{{"[KR]", "no residue"},
                                                  {"K(?!P)", "no residue"},
                                                  {"()", "no residue"},
                                                  {"(?<=DDK)", "looks further"},
                                                  {"(?<=K)(?!PP)", "looks further"},
                                                  {"(?<=(?<=AA)K)", "looks further"},
                                                  {"(?<=K)|(?<=ENLYFQ)", "looks further"},
                                                  {"(?<=D{4}K)", "repeats"},
                                                  {"(?=A+)", "'+)'"},
                                                  {"(?<=^M)", "'^M)'"},
                                                  {"(?<=K", "lacks a ')'"},
                                                  {"(?<=[K)", "lacks a ']'"},
                                                  {"(?<=[k])", "never cuts"},
                                                  {"(?<=[Z-A])", "not a valid"},
                                                  {std::string(5000, '('), "limit"}};
  for (const auto& [rule, cause] : causes) {
    try {
      tableOfRule(rule);
      ADD_FAILURE() << rule;
    } catch (const InvalidOption& error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace prefilter::test
