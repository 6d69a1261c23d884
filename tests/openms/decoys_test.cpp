#include <gtest/gtest.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "openms/openms_search.h"
#include "peptides/proteins/decoy_pairs.h"
#include "peptides/proteins/decoys.h"
#include "peptides/search_space.h"

namespace prefilter::test {
namespace {

/// The masses of all positions in targets, and those of all positions in decoys, ascending.
std::array<std::vector<Mass>, 2> massesByLabel(const OpenMsSearch& search) {
  std::array<std::vector<Mass>, 2> masses;
  const ProteinDatabase& database = search.space.database;
  for (std::size_t row = 0; row < search.peptides.size(); ++row) {
    for (const Position position : search.peptides[row].positions) {
      const bool is_decoy = database.protein(database.proteinAt(position)).is_decoy;
      masses[is_decoy ? 1 : 0].push_back(search.peptides.masses[row]);
    }
  }
  return masses;
}

Settings generating() {
  Settings settings = plainSettings();
  settings.decoys.mode = DecoyMode::kGenerate;
  return settings;
}

TEST(Decoys, PairWithTargetsOfTheSameMassForEveryEnzyme) {
  const auto proteins = randomProteins(60, 8, "ACDEFGHIKKLMNPPQRRSTVWYX*AEGLS");
  for (const std::string& enzyme : enzymeNames()) {
    Settings settings = generating();
    settings.chemistry = {enzyme, {"Carbamidomethyl (C)"}, {"Oxidation (M)"}};
    settings.digestion.min_length = 4;
    if (enzyme == kUnspecificEnzyme) {
      settings.digestion.specificity = Specificity::kNone;
    } else {
      settings.chemistry.variable_modifications = {"Oxidation (M)", "Gln->pyro-Glu (N-term Q)",
                                                   "Acetyl (Protein N-term)"};
    }
    const auto [targets, decoys] = massesByLabel(OpenMsSearch(proteins, settings));
    EXPECT_FALSE(targets.empty()) << enzyme;
    EXPECT_EQ(targets, decoys) << enzyme;
  }
}

TEST(Decoys, AreAsManyAndAsHeavyAsTargetsInASemiSpecificSearch) {
  Settings settings = generating();
  settings.digestion.specificity = Specificity::kSemi;
  const auto [targets, decoys] = massesByLabel(OpenMsSearch(randomProteins(600, 9), settings));
  ASSERT_EQ(targets.size(), decoys.size());
  constexpr std::size_t kQuantiles = 50;
  for (std::size_t quantile = 1; quantile < kQuantiles; ++quantile) {
    const std::size_t rank = targets.size() * quantile / kQuantiles;
    EXPECT_NEAR(toDaltons(decoys[rank]) / toDaltons(targets[rank]), 1, 0.005) << quantile;
  }
}

TEST(Decoys, CountAsMirrorImagesOnlyWhereThatChangesNoCandidate) {
  struct Case {
    std::vector<std::string> fixed;
    std::vector<std::string> variable;
    std::size_t most_modified;
    bool is_mirrored;
  };
  for (const auto& [fixed, variable, most_modified, is_mirrored] : std::vector<Case>{
           {{}, {}, 1, true},
           {{"TMT6plex (N-term)"}, {"Oxidation (M)", "Amidated (C-term)"}, 4096, true},
           {{}, {"Oxidation (M)", "Phospho (S)"}, 3, false},
           {{}, {"Acetyl (Protein N-term)"}, 4096, false},
           {{"Gln->pyro-Glu (N-term Q)"}, {}, 4096, false}}) {
    Settings settings = generating();
    settings.chemistry = {"Trypsin", fixed, variable};
    settings.digestion = {Specificity::kNone, 0, 3, 9, /*clip_methionine=*/true};
    settings.modification_limits.max_modified_peptides = most_modified;
    const OpenMsSearch generated(randomProteins(20, 11, "MMSQAGDKAGDKX*"), settings);
    EXPECT_EQ(decoysMirrorTargets(generated.space), is_mirrored);

    std::vector<std::string> both(generated.space.database.size());
    for (std::size_t i = 0; i < both.size(); ++i) both[i] = generated.space.database.sequence(i);
    settings.decoys.mode = DecoyMode::kOff;
    const OpenMsSearch given(both, settings);
    EXPECT_EQ(generated.peptides.symbols, given.peptides.symbols);
    EXPECT_EQ(generated.peptides.positions, given.peptides.positions);
    EXPECT_EQ(generated.losses.unknown_mass, given.losses.unknown_mass);
  }
}

TEST(Decoys, RarelyEqualATarget) {
  const OpenMsSearch search(randomProteins(300, 10, "ACDEFGHIKLMNPQRSTVWY"), generating());
  std::size_t shared = 0;
  for (std::size_t row = 0; row < search.peptides.size(); ++row) {
    const Described match = search.describe(row);
    shared += !match.spelling.is_decoy && match.in_decoy ? 1 : 0;
  }
  EXPECT_LT(shared * 50, search.peptides.size());
}

TEST(Decoys, KeepTheEnzymesCutsAndEachPeptidesEnds) {
  const CleavageRule trypsin = makeChemistry({}, openMsCatalogue()).cleavage;
  EXPECT_EQ(decoySequence("MACDEKGHILNR*STVWY", trypsin, Specificity::kFull), "MEDCAKGNLIHR*SWVTY");
  EXPECT_EQ(decoySequence("ACDKPEFGHR", trypsin, Specificity::kFull), "AHGKPEFDCR");
  EXPECT_EQ(decoySequence("MACDEK*GHI", trypsin, Specificity::kNone), "KEDCAM*IHG");
}

TEST(Decoys, OfAWholeDatabaseAreThoseOfEachProteinAlone) {
  for (const char* const enzyme : {"Trypsin", "Asp-N", "Chymotrypsin", "proline endopeptidase"}) {
    ChemistryOptions options;
    options.enzyme = enzyme;
    const CleavageRule rule = makeChemistry(options, openMsCatalogue()).cleavage;
    ProteinDatabase database;
    for (const std::string& sequence : randomProteins(600, 12, "ACDEFHKLPRWYXKP*")) {
      database.add({concat('P', database.size() % 500), ""}, sequence);
    }
    const std::size_t targets = database.size();
    provideDecoys(database, {}, rule, Specificity::kFull, 3, [](const std::string&) {});
    for (std::size_t i = 0; i < targets; ++i) {
      ASSERT_EQ(database.sequence(targets + i),
                decoySequence(database.sequence(i), rule, Specificity::kFull))
          << enzyme;
      ASSERT_EQ(database.firstWithAccessionOf(targets + i), targets + i % 500);
    }
    database.add({"DECOY_P7", ""}, "K");
    EXPECT_EQ(database.firstWithAccessionOf(2 * targets), targets + 7);
  }
}

TEST(Decoys, ThatDifferFromATargetOnlyInLeucinesCountAsThatTarget) {
  const OpenMsSearch search({"AIGEGLK"}, generating());
  ASSERT_EQ(search.peptides.size(), 1);
  const Described match = search.find("AIGEGLK");
  EXPECT_TRUE(!match.spelling.is_decoy && match.in_decoy);
}

class OwnDecoys : public testing::Test {
 protected:
  DecoySource provide(std::initializer_list<const char*> accessions, const DecoyOptions& options) {
    database_ = {};
    for (const char* const accession : accessions) database_.add({accession, ""}, "ACDEFGHK");
    return provideDecoys(database_, options, {}, Specificity::kFull, 1,
                         [&](const std::string& warning) { warnings_ += warning; });
  }

  ProteinDatabase database_;
  std::string warnings_;
};

TEST_F(OwnDecoys, AreKnownByPrefixOrSuffixAndNoneAreAdded) {
  EXPECT_FALSE(provide({"A", "DECOY_A"}, {}).generated);
  EXPECT_EQ(database_.decoyCount(), 1);
  EXPECT_TRUE(provide({"A", "A_x"}, {.tag = "_x"}).tag_is_suffix);
  EXPECT_EQ(database_.size(), 2);
  EXPECT_EQ(warnings_, "");
}

TEST_F(OwnDecoys, WithAnotherUsualTagAreUsedAndTheOptionIsNamed) {
  EXPECT_EQ(provide({"A", "B", "rev_A", "rev_B"}, {}).tag, "rev_");
  EXPECT_EQ(database_.decoyCount(), 2);
  EXPECT_NE(warnings_.find("-decoys:string rev_"), std::string::npos);
}

TEST_F(OwnDecoys, AreFoundWhateverSetsTheTagOff) {
  EXPECT_EQ(provide({"sp|A|A_HUMAN", "sp|A_REVERSED|A_HUMAN-REVERSED"}, {}).tag, "-REVERSED");
  EXPECT_EQ(provide({"A", "DECOY-A"}, {}).tag, "DECOY-");
  EXPECT_EQ(provide({"A", "#DECOY#A"}, {}).tag, "#DECOY#");
  EXPECT_EQ(provide({"A", "XXX.A"}, {}).tag, "XXX.");
  EXPECT_EQ(provide({"A", "DECOY0_A", "DECOY1_A"}, {}).tag, "DECOY");
  EXPECT_EQ(database_.decoyCount(), 2);
  EXPECT_EQ(provide({"A", "###RND###A"}, {}).tag, "###RND#");
  EXPECT_THROW(provide({"A", "lcl_DECOY_A"}, {}), InvalidOption);
}

TEST_F(OwnDecoys, AreFoundAtEitherEndOfAnyFieldAndPairedWithTheirTargets) {
  for (const auto& [decoy, tag] :
       std::vector<std::pair<const char*, std::string>>{{"sp|P1_REVERSED|A_HUMAN", "_REVERSED"},
                                                        {"sp|decoy_P1|A_HUMAN", "decoy_"},
                                                        {"sp|DECOY_P1|A_HUMAN", "DECOY_"},
                                                        {"sp|DECOY_P1|DECOY_A_HUMAN", "DECOY_"},
                                                        {"sp|P1|REV_A_HUMAN", "REV_"},
                                                        {"sp_rev|P1|A_HUMAN", "_rev"}}) {
    SCOPED_TRACE(decoy);
    const DecoySource source = provide({"sp|P2|B_HUMAN", "sp|P1|A_HUMAN", decoy}, {});
    EXPECT_EQ(source.tag, tag);
    EXPECT_TRUE(source.tag_is_inside);
    EXPECT_EQ(source.tag_is_suffix, tag.starts_with('_'));
    ASSERT_EQ(database_.size(), 3);
    EXPECT_EQ(database_.decoyCount(), 1);
    EXPECT_EQ(untaggedAccession(database_.protein(2), source), "sp|P1|A_HUMAN");
    EXPECT_EQ(pairProteins(database_, source)[2], 1);
  }
}

TEST_F(OwnDecoys, InsideAccessionsIncludeThoseOfEntriesWithOneField) {
  provide({"sp|A|A_HUMAN", "trypsin", "sp|A_REVERSED|A_HUMAN", "trypsin_REVERSED"}, {});
  EXPECT_EQ(database_.decoyCount(), 2);
}

TEST_F(OwnDecoys, AreNotSeenInUniProtsEntryNames) {
  EXPECT_TRUE(
      provide({"sp|P04618|REV_HV1H2", "sp|P69718|REV_HV1H3", "sp|P04591|GAG_HV1H2"}, {}).generated);
  EXPECT_TRUE(provide({"sp|P09155|RND_ECOLI"}, {}).generated);
  provide({"sp|P04618|REV_HV1H2", "sp|REV_P04618|REV_HV1H2"}, {.tag = "REV_"});
  EXPECT_FALSE(database_.protein(0).is_decoy);
  EXPECT_TRUE(database_.protein(1).is_decoy);
  provide({"sp|P04618|REV_HV1H2", "REV_sp|P04618|REV_HV1H2"}, {});
  EXPECT_EQ(database_.decoyCount(), 1);
  EXPECT_FALSE(provide({"sp|P1|NAME", "sp|P1|REV_NAME"}, {}).generated);
}

TEST_F(OwnDecoys, AreNotSeenInOneChanceAccession) {
  EXPECT_TRUE(provide({"REV_HV1H2", "B", "C", "D", "E"}, {}).generated);
  EXPECT_EQ(database_.protein(5).accession, "DECOY_REV_HV1H2");
  EXPECT_TRUE(provide({"REV1_HUMAN", "RND3_HUMAN"}, {}).generated);
}

TEST_F(OwnDecoys, FollowTheMode) {
  EXPECT_TRUE(provide({"A", "B", "DECOY_C"}, {.mode = DecoyMode::kGenerate}).generated);
  EXPECT_EQ(database_.size(), 4);
  provide({"A", "B"}, {.mode = DecoyMode::kOff});
  EXPECT_EQ(database_.size(), 2);
  EXPECT_THROW(provide({"DECOY_A"}, {}), InvalidOption);
}

}  // namespace
}  // namespace prefilter::test
