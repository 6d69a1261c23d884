#include <OpenMS/CHEMISTRY/AASequence.h>
#include <OpenMS/CHEMISTRY/TheoreticalSpectrumGenerator.h>
#include <OpenMS/KERNEL/MSSpectrum.h>
#include <gtest/gtest.h>

#include <random>

#include "engine/peptide_matrix.h"
#include "kernels/shared/binning.h"
#include "openms/openms_search.h"
#include "peptides/chemistry/fragments.h"

namespace prefilter::test {
namespace {

constexpr double kExtraHydrogenDaltons = 1.007'825'03;

OpenMsSearch modifiedPeptides(std::size_t proteins) {
  Settings settings = plainSettings();
  settings.chemistry = {"Trypsin",
                        {"Carbamidomethyl (C)"},
                        {"Oxidation (M)", "Acetyl (N-term)", "Amidated (C-term)"}};
  return {randomProteins(proteins, 6), settings};
}

std::vector<double> openMsIons(const std::string& sequence, IonType type) {
  OpenMS::TheoreticalSpectrumGenerator generator;
  OpenMS::Param parameters = generator.getParameters();
  for (const std::string_view name : kIonTypes.names) {
    parameters.setValue("add_" + std::string(name) + "_ions",
                        name == kIonTypes.nameOf(type) ? "true" : "false");
  }
  parameters.setValue("add_first_prefix_ion", "true");
  generator.setParameters(parameters);
  OpenMS::MSSpectrum spectrum;
  generator.getSpectrum(spectrum, OpenMS::AASequence::fromString(sequence), 1, 1);

  std::vector<double> ions;
  // OpenMS's z is the even-electron ion; ETD gives the radical, one hydrogen heavier.
  for (const auto& peak : spectrum) {
    ions.push_back(peak.getMZ() + (type == IonType::kZ ? kExtraHydrogenDaltons : 0));
  }
  return ions;
}

TEST(Fragments, AreOpenMsIonsInEverySeries) {
  const OpenMsSearch search = modifiedPeptides(4);
  const FragmentIons ions(search.space.chemistry, search.space.alphabet);
  ASSERT_GT(search.peptides.size(), 100);
  for (std::size_t row = 0; row < search.peptides.size(); ++row) {
    const std::string sequence = search.describe(row).sequence;
    for (const std::string_view name : kIonTypes.names) {
      std::vector<double> own;
      ions.forEach(search.peptides[row].symbols, kIonTypes.valueOf(name),
                   [&](double mz) { own.push_back(mz); });
      const std::vector<double> expected = openMsIons(sequence, kIonTypes.valueOf(name));
      ASSERT_EQ(own.size(), expected.size()) << sequence << ' ' << name;
      for (std::size_t i = 0; i < own.size(); ++i) {
        ASSERT_NEAR(own[i], expected[i], 1e-6) << sequence << ' ' << name << i + 1;
      }
    }
  }
}

TEST(Fragments, FillEachRowWithTheDistinctBinsOfItsIons) {
  const OpenMsSearch search = modifiedPeptides(400);
  const FragmentIons ions(search.space.chemistry, search.space.alphabet);
  using enum IonType;
  const std::vector<FragmentOptions> cases{
      {{20, true}, {kB, kY}}, {{0.5, false}, {kY}}, {{5, false}, {kA, kB, kC, kX, kY, kZ}}};
  for (const FragmentOptions& options : cases) {
    const Binning binning(options.tolerance);
    const PeptideMatrix packed =
        peptideMatrix(search.peptides, rowRule(ions, options.tolerance, options.ion_types));
    const FragmentTable table = buildFragmentTable(packed, options.tolerance.in_ppm ? 1 : 3);
    BigVector<std::uint32_t> by_rule;
    BigVector<std::uint32_t> bins;
    BigVector<std::uint64_t> offsets{0};
    for (std::size_t row = 0; row < search.peptides.size(); ++row) {
      std::set<std::uint32_t> distinct;
      for (const IonType type : options.ion_types) {
        ions.forEach(search.peptides[row].symbols, type,
                     [&](double mz) { distinct.insert(binning(mz)); });
      }
      bins.insert(bins.end(), distinct.begin(), distinct.end());
      offsets.push_back(bins.size());
      packed.rule.forEachBin(search.peptides[row].symbols,
                             [&](std::uint32_t bin) { by_rule.push_back(bin); });
    }
    EXPECT_EQ(table.bins, bins);
    EXPECT_EQ(table.row_offsets, offsets);
    EXPECT_EQ(by_rule, bins);
    EXPECT_GT(table.bin_count, std::ranges::max(bins));
  }
}

TEST(Binning, ReachesWhatIsWithinTheToleranceAndNothingBeyondHalfAgain) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> any_mz(50, 9000);
  for (const Tolerance tolerance : {Tolerance{3, true}, {20, true}, {0.02, false}, {0.5, false}}) {
    const Binning binning(tolerance);
    for (int i = 0; i < 20'000; ++i) {
      const double mz = any_mz(random);
      ASSERT_LE(binning(mz + 0.999 * tolerance.daltonsAt(mz)) - binning(mz),
                Binning::kToleranceBins);
      ASSERT_GT(binning(mz + 1.501 * tolerance.daltonsAt(mz)) - binning(mz),
                Binning::kToleranceBins);
    }
  }
}

TEST(Binning, IsCandidateVectorSearchsGridAtTwoHundredthsOfADalton) {
  const Binning binning({0.02, false});
  EXPECT_EQ(binning(147.1128), 14'711);
  EXPECT_EQ(binning(175.119), 17'512);
  EXPECT_EQ(binning(1e300), kMaxBins);
}

}  // namespace
}  // namespace prefilter::test
