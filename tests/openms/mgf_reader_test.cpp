#include <gtest/gtest.h>

#include <QTemporaryFile>

#include "base/errors.h"
#include "base/text.h"
#include "io/line_reader.h"
#include "io/spectrum_files.h"

namespace prefilter {
namespace {

std::vector<PreparedSpectrum> readSpectra(const std::string& path, std::size_t slice_bytes) {
  Settings settings;
  settings.searcher.threads = 3;
  const SearchMethod method(settings);
  Batch batch;
  SpectrumFiles({path}, method, slice_bytes).fill(batch, {});
  return batch.spectra;
}

class TextInput : public testing::Test {
 protected:
  std::string write(const std::string& text) {
    EXPECT_TRUE(file_.open());
    file_.write(QByteArray::fromStdString(text));
    file_.close();
    return file_.fileName().toStdString();
  }

 private:
  QTemporaryFile file_;
};

constexpr std::string_view kSpectrum = "BEGIN IONS\nPEPMASS=500\n100 1\nEND IONS\n";

TEST_F(TextInput, MgfGivesTheSameNamesAndChargesAtAnySliceSize) {
  const std::string path =
      write(concat("CHARGE=3+\n", kSpectrum, kSpectrum, "CHARGE=4+\n", kSpectrum, kSpectrum));
  for (const std::size_t slice_bytes : {1, 20, 60, 1000}) {
    std::string seen;
    for (const PreparedSpectrum& spectrum : readSpectra(path, slice_bytes)) {
      append(seen, spectrum.native_id, ':', spectrum.charges.at(0), ' ');
    }
    EXPECT_EQ(seen, "index=0:3 index=1:3 index=2:4 index=3:4 ") << slice_bytes;
  }
}

TEST_F(TextInput, MgfNamesTheFirstFaultyLineAtAnySliceSize) {
  const std::string path = write(concat("CHARGE=3+\n", kSpectrum, "oops\n", kSpectrum, "oh\n"));
  for (const std::size_t slice_bytes : {1, 20, 1000}) {
    try {
      readSpectra(path, slice_bytes);
      ADD_FAILURE() << "nothing was thrown";
    } catch (const CorruptInput& error) {
      EXPECT_NE(std::string(error.what()).find("line 6, 'oops'"), std::string::npos)
          << error.what();
    }
  }
}

TEST_F(TextInput, LinesSurviveTheEndsOfBlocks) {
  // Five bytes, so that the blocks end at every position within it.
  const std::string line = "aé\r\n";
  constexpr std::size_t kLines = 100'000;
  std::string text;
  for (std::size_t i = 0; i < kLines; ++i) text += line;
  LineReader lines(write(text));
  while (const auto read = lines.next()) ASSERT_EQ(*read, "aé");
  EXPECT_EQ(lines.linesRead(), kLines);
}

}  // namespace
}  // namespace prefilter
