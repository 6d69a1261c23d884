// Slices and their parser against MzMLFile::load.
#include <OpenMS/FORMAT/MzMLFile.h>
#include <OpenMS/KERNEL/MSExperiment.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "base/text.h"
#include "read/mzml/mzml_parser.h"
#include "read/mzml/mzml_slicer.h"

namespace prefilter {
namespace {

namespace fs = std::filesystem;

SpectrumList readInParts(const std::string& path, std::size_t slice_bytes) {
  static MzMLParser parser;
  MzMLSlicer slicer(path, slice_bytes);
  SpectrumList whole;
  for (Slice slice; !slicer.atEnd();) {
    slicer.next(slice);
    const SpectrumList part = parser.parse(slice.text, path);
    whole.spectra.insert(whole.spectra.end(), part.spectra.begin(), part.spectra.end());
    whole.counts += part.counts;
  }
  return whole;
}

void expectSame(const Spectrum& own, const OpenMS::MSSpectrum& reference) {
  ASSERT_EQ(own.native_id, reference.getNativeID());
  EXPECT_EQ(own.retention_time, reference.getRT());
  if (!reference.getPrecursors().empty()) {
    const OpenMS::Precursor& precursor = reference.getPrecursors().front();
    EXPECT_EQ(own.precursor_mz, precursor.getMZ());
    EXPECT_TRUE(precursor.getCharge() == 0 || own.charges == std::vector{precursor.getCharge()});
  }
  if (reference.getType(false) == OpenMS::SpectrumSettings::SpectrumType::PROFILE) {
    EXPECT_LE(own.peaks.size(), reference.size() / 2);
    return;
  }
  EXPECT_TRUE(std::ranges::equal(own.peaks, reference, [](const Peak& a, const OpenMS::Peak1D& b) {
    return a.mz == b.getMZ() && a.intensity == b.getIntensity();
  }));
}

void expectSameAsOpenMs(const fs::path& path, std::size_t slice_bytes) {
  SCOPED_TRACE(path);
  OpenMS::MzMLFile file;
  file.getOptions().setSortSpectraByMZ(false);
  OpenMS::PeakMap reference;
  file.load(path.string(), reference);
  const std::size_t other_levels = std::erase_if(
      reference.getSpectra(), [](const auto& spectrum) { return spectrum.getMSLevel() != 2; });

  const SpectrumList own = readInParts(path, slice_bytes);
  EXPECT_EQ(own.counts.other_ms_levels, other_levels);
  ASSERT_EQ(own.spectra.size(), reference.size());
  for (std::size_t i = 0; i < reference.size(); ++i) expectSame(own.spectra[i], reference[i]);
}

TEST(MzMLReader, ReadsWhatOpenMsLoadsAtAnySliceSize) {
  const fs::path example = "/usr/share/doc/openms/examples/ID/Ecoli_MS2_small.mzML";
  if (!fs::exists(example)) GTEST_SKIP() << "needs Debian's openms-doc";
  for (const std::size_t slice_bytes : {7, 4096, 100'000, 10'000'000}) {
    expectSameAsOpenMs(example, slice_bytes);
  }
}

TEST(MzMLReader, ReadsWhatOpenMsLoadsFromEverySampleFile) {
  const char* const folder = std::getenv("PREFILTER_DATA");
  if (folder == nullptr) GTEST_SKIP() << "needs the sample data in PREFILTER_DATA";
  std::size_t files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    std::string name = entry.path().filename().string();
    std::ranges::transform(name, name.begin(), upperCase);
    if (name.find(".MZML") == std::string::npos) continue;
    expectSameAsOpenMs(entry.path(), 50'000);
    ++files;
  }
  EXPECT_GT(files, 0);
}

}  // namespace
}  // namespace prefilter
