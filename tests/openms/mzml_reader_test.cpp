// Slices and their parser against MzMLFile::load.
#include <OpenMS/FORMAT/MzMLFile.h>
#include <OpenMS/KERNEL/MSExperiment.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "read/mzml/mzml_parser.h"
#include "read/mzml/mzml_slicer.h"
#include "support/plain_libraries.h"

namespace prefilter {
namespace {

namespace fs = std::filesystem;

template <const MzMLLibraries& (*Libraries)()>
SpectrumList readInParts(const std::string& path, std::size_t slice_bytes) {
  static MzMLParser parser(Libraries());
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

  const SpectrumList own = readInParts<openMsLibraries>(path, slice_bytes);
  EXPECT_TRUE(std::ranges::equal(own.spectra,
                                 readInParts<test::plainLibraries>(path, slice_bytes).spectra,
                                 test::isSameButForLastBits));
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

TEST(MzMLReader, BothCoresReadEverySpellingOfXmlAlike) {
  const auto document = [](std::string_view prolog, std::string_view id) {
    return concat(
        prolog,
        R"(<mzML version="1.1.0"><run><spectrumList><spectrum defaultArrayLength = '1' id=)", id,
        R"( ><cvParam accession="MS:1000511" value="2"/><?skip it?><![CDATA[<a>]]></spectrum ></spectrumList></run></mzML> <!-- end -->)");
  };
  MzMLParser of_openms(openMsLibraries());
  MzMLParser plain(test::plainLibraries());
  for (const std::string_view prolog :
       {"", "\xEF\xBB\xBF", R"(<?xml version="1.0" encoding="iso-8859-1"?>)",
        R"(<?xml version="1.0" encoding='windows-1252'?>)", "<!DOCTYPE mzML>",
        "<!DOCTYPE mzML [<!ENTITY a 'b'>]>", "<!DOCTYPE mzML [<!ENTITY a 'b'> ]>\n<!-- <a> -->"}) {
    for (const std::string_view id : {"'a\"b>'", "'&lt;&amp;lt;&#65;&#x1F600;&apos;'",
                                      "'a\r\n\tb&#10;'", "\"\xC3\xA9\xE2\x82\xAC\""}) {
      const std::string text = document(prolog, id);
      EXPECT_EQ(plain.parse(text, "").spectra.at(0).native_id,
                of_openms.parse(text, "").spectra.at(0).native_id)
          << text;
    }
  }
  for (const std::string_view id : {"'&a;'", "'&'", "'<'", "'&#0;'", "'\1'", "'\xE9'", "a",
                                    "'a' id='b'", "'a'b=''", "'a'/></b"})
    EXPECT_THROW(MzMLParser(test::plainLibraries()).parse(document("", id), ""), CorruptInput)
        << id;
  const std::string whole = document("", "'a'");
  for (std::size_t size = 0; size < whole.rfind(" <!--"); ++size)
    EXPECT_THROW(MzMLParser(test::plainLibraries()).parse(whole.substr(0, size), ""), CorruptInput)
        << size;
}

}  // namespace
}  // namespace prefilter
