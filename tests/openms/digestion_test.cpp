#include <OpenMS/CHEMISTRY/AASequence.h>
#include <OpenMS/CHEMISTRY/ProteaseDigestion.h>
#include <gtest/gtest.h>

#include <tuple>

#include "openms/openms_search.h"

namespace prefilter::test {
namespace {

using Sequences = std::set<std::string>;
/// Protein, start and length.
using Locations = std::set<std::tuple<std::size_t, std::size_t, std::size_t>>;

Locations locationsOf(const OpenMsSearch& search) {
  Locations locations;
  for (std::size_t row = 0; row < search.peptides.size(); ++row) {
    const Described match = search.describe(row);
    for (const Evidence& at : match.evidence) {
      locations.emplace(at.protein, at.start, match.spelling.residues.size());
    }
  }
  return locations;
}

TEST(Digestion, GivesOpenMsPeptidesForEveryEnzyme) {
  const auto proteins = randomProteins(25, 1);
  std::size_t missed_cleavages = 0;
  for (const std::string& enzyme : enzymeNames()) {
    Settings settings = plainSettings();
    settings.chemistry.enzyme = enzyme;
    settings.digestion = {
        .missed_cleavages = missed_cleavages++ % 4, .min_length = 3, .max_length = 30};
    if (enzyme == kUnspecificEnzyme) settings.digestion.specificity = Specificity::kNone;

    OpenMS::ProteaseDigestion reference;
    reference.setEnzyme(enzyme);
    reference.setMissedCleavages(settings.digestion.missed_cleavages);
    Sequences expected;
    for (const std::string& protein : proteins) {
      std::vector<OpenMS::AASequence> peptides;
      reference.digest(OpenMS::AASequence::fromString(protein), peptides, 3, 30);
      for (const auto& peptide : peptides) expected.insert(peptide.toString());
    }
    EXPECT_EQ(OpenMsSearch(proteins, settings).sequences(), expected) << enzyme;
  }
}

TEST(Digestion, FindsEveryOccurrenceThatOpenMsAcceptsAtEachSpecificity) {
  const auto proteins = randomProteins(20, 2, "AKRPDG");
  for (const Specificity specificity :
       {Specificity::kFull, Specificity::kSemi, Specificity::kNone}) {
    Settings settings = plainSettings();
    settings.digestion = {specificity, 1, 4, 12};
    OpenMS::ProteaseDigestion reference;
    reference.setMissedCleavages(1);
    reference.setSpecificity(OpenMS::EnzymaticDigestion::getSpecificityByName(
        std::string(kSpecificities.nameOf(specificity))));

    Locations expected;
    for (std::size_t protein = 0; protein < proteins.size(); ++protein) {
      const OpenMS::String sequence = proteins[protein];
      for (int length = 4; length <= 12; ++length) {
        for (int start = 0; start + length <= std::ssize(sequence); ++start) {
          if (reference.isValidProduct(sequence, start, length,
                                       specificity == Specificity::kNone)) {
            expected.emplace(protein, start, length);
          }
        }
      }
    }
    EXPECT_EQ(locationsOf(OpenMsSearch(proteins, settings)), expected);
  }
}

TEST(Digestion, GivesEveryPeptideOfALongChainItsOwnMassAndTermini) {
  std::string chain = "MGGGGGG";
  for (const std::string& part : randomProteins(40, 4, "ACDEFGHKLNPQRSTVWYX")) chain += part;
  chain += "AAAAAA";
  Settings settings = plainSettings();
  settings.digestion = {Specificity::kNone, 0, 3, 6, /*clip_methionine=*/true};
  settings.chemistry.variable_modifications = {"Acetyl (Protein N-term)",
                                               "Amidated (Protein C-term)"};

  Sequences expected;
  std::uint64_t unknown = 0;
  for (std::size_t length = 3; length <= 6; ++length) {
    for (std::size_t start = 0; start + length <= chain.size(); ++start) {
      const std::string residues = chain.substr(start, length);
      if (residues.find('X') != std::string::npos) {
        ++unknown;
        continue;
      }
      expected.insert(residues);
      if (start <= 1) expected.insert(".(Acetyl)" + residues);
      if (start + length == chain.size()) expected.insert(residues + ".(Amidated)");
    }
  }
  const OpenMsSearch search({chain}, settings);
  EXPECT_EQ(search.sequences(), expected);
  EXPECT_EQ(search.losses.unknown_mass, unknown);
  for (std::size_t row = 0; row < search.peptides.size(); ++row) {
    ASSERT_NEAR(toDaltons(search.peptides.masses[row]),
                OpenMS::AASequence::fromString(search.describe(row).sequence).getMonoWeight(),
                1e-5);
  }
}

TEST(Digestion, OrdersRowsByMassWhateverTheThreads) {
  Settings settings = plainSettings();
  settings.chemistry.variable_modifications = {"Oxidation (M)"};
  settings.decoys.mode = DecoyMode::kGenerate;
  settings.searcher.threads = 1;
  const OpenMsSearch one(randomProteins(300, 3), settings);
  settings.searcher.threads = 7;
  const OpenMsSearch seven(randomProteins(300, 3), settings);

  EXPECT_TRUE(std::ranges::is_sorted(one.peptides.masses));
  EXPECT_EQ(one.peptides.symbols, seven.peptides.symbols);
  EXPECT_EQ(one.peptides.positions, seven.peptides.positions);
  EXPECT_EQ(one.peptides.position_offsets, seven.peptides.position_offsets);
}

TEST(Digestion, MergesEqualPeptidesAndKeepsEveryOccurrence) {
  const OpenMsSearch search({"AAAEEEKDDDGGGRAAAEEEK", "WWWRAAAEEEKM"}, plainSettings());
  const Described match = search.find("AAAEEEK");
  std::vector<std::tuple<std::size_t, std::size_t, char, char>> found;
  found.reserve(match.evidence.size());
  for (const Evidence& at : match.evidence)
    found.emplace_back(at.protein, at.start, at.before, at.after);
  EXPECT_EQ(found, (decltype(found){{0, 0, '*', 'D'}, {0, 14, 'R', '*'}, {1, 4, 'R', 'M'}}));
}

TEST(Digestion, MergesPeptidesThatDifferOnlyInLeucines) {
  const OpenMsSearch search({"AIAEEEK", "ALAEEEK", "AJAEEEK"}, plainSettings());
  EXPECT_EQ(search.sequences(), Sequences{"AIAEEEK"});
  EXPECT_EQ(search.find("AIAEEEK").evidence.size(), 3);
}

TEST(Digestion, EndsAChainAtAStopCodon) {
  EXPECT_EQ(OpenMsSearch({"*AAAAAAA**CCCCCCCK*"}, plainSettings()).sequences(),
            (Sequences{"AAAAAAA", "CCCCCCCK"}));
}

TEST(Digestion, SkipsAndCountsPeptidesOfUnknownMass) {
  const OpenMsSearch search({"AAABAAAK", "AAAZAAAK", "AAAAAAAX", "AAUAOAAK"}, plainSettings());
  EXPECT_EQ(search.sequences(), Sequences{"AAUAOAAK"});
  EXPECT_EQ(search.losses.unknown_mass, 3);
  // OpenMS 2.6 weighs selenium by its lightest isotope.
  constexpr double kSelenocysteine = 150.95364;
  EXPECT_NEAR(toDaltons(search.peptides.masses[0]),
              OpenMS::AASequence::fromString("AAAOAAK").getMonoWeight() + kSelenocysteine, 1e-5);
}

TEST(Digestion, ClipsTheInitialMethionineOnRequest) {
  Settings settings = plainSettings();
  settings.digestion.clip_methionine = true;
  EXPECT_EQ(OpenMsSearch({"MAAAAAAAK", "GCCCCCCCK"}, settings).sequences(),
            (Sequences{"MAAAAAAAK", "AAAAAAAK", "GCCCCCCCK"}));
}

}  // namespace
}  // namespace prefilter::test
