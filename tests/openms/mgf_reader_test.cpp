#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "base/unicode.h"
#include "read/block_reader.h"
#include "read/line_reader.h"
#include "read/openms/openms_libraries.h"
#include "read/spectrum_files.h"
#include "spectra/peak_selection.h"

namespace prefilter {
namespace {

std::vector<PreparedSpectrum> readSpectra(const std::string& path, std::size_t slice_bytes) {
  Settings settings;
  settings.searcher.threads = 3;
  const SearchMethod method(settings);
  StageClock clock;
  SpectrumStore store(
      1, spectrumFiles({path}, {openMsLibraries(), method.threads(), true, slice_bytes}), clock);
  store.prefetch(method, {});
  return store.take().spectra;
}

class TextInput : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  std::string write(const std::string& text) {
    std::ofstream(path_, std::ios::binary) << text;
    return path_;
  }

 private:
  std::string path_ = concat(testing::TempDir(), "text-input-", getpid());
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

TEST_F(TextInput, BlocksComeInOrderWhileOtherThreadsReadAhead) {
  std::string text;
  for (int i = 0; i < 20'000; ++i) append(text, i, ' ');
  BlockReader reader(write(text), 37);
  const auto readAhead = [&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      reader.readAhead(4);
      std::this_thread::yield();
    }
  };
  const std::array helpers{std::jthread(readAhead), std::jthread(readAhead)};
  std::string read;
  for (std::size_t blocks = text.size() / 37 + 3; blocks > 0; --blocks) reader.appendNext(read);
  EXPECT_TRUE(read == text);
  EXPECT_EQ(reader.fractionRead(), 1);
}

TEST_F(TextInput, WideCharactersSurviveTheEndsOfBlocks) {
  // Five units, two of which are one character.
  const std::u16string line = u"é\U0001F9EC\r\n";
  constexpr std::size_t kLines = 50'000;
  for (const bool is_big_endian : {false, true}) {
    std::string text = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (std::size_t i = 0; i < kLines * line.size(); ++i) {
      const char16_t unit = line[i % line.size()];
      for (const int shift : {is_big_endian ? 8 : 0, is_big_endian ? 0 : 8})
        text += static_cast<char>(unit >> shift);
    }
    LineReader lines(write(text));
    while (const auto read = lines.next()) ASSERT_EQ(*read, "é\U0001F9EC");
    EXPECT_EQ(lines.linesRead(), kLines);
  }
}

TEST(Unicode, EveryCharacterSurvives) {
  std::string text;
  for (char32_t c = 0; c <= 0x10FFFF; c = c == 0xD7FF ? 0xE000 : c + 1) appendCharacter(text, c);
  EXPECT_EQ(text.size(), 0x80 + 2 * 0x780 + 3 * 0xF000 + 4 * 0x100000);
  EXPECT_TRUE(validUtf8(text) == text);
  EXPECT_EQ(toUtf8(u"aé€\U0001F9EC"), "aé€\U0001F9EC");
  // Too long a spelling, a surrogate, and a code past the last.
  EXPECT_EQ(validUtf8("\xC0\xAF\xED\xA0\x80\xF4\x90\x80\x80"),
            toUtf8(std::u16string(9, u'\uFFFD')));
}

TEST(Unicode, ABadByteCostsNoOtherCharacter) {
  EXPECT_EQ(validUtf8("a\xC3"
                      "b\xE2\x82"),
            "a\uFFFDb\uFFFD\uFFFD");
  EXPECT_EQ(toUtf8(std::u16string{0xDC00, 'a', 0xD800, 'b', 0xD800}), "\uFFFDa\uFFFDb\uFFFD");
  EXPECT_EQ(fromUtf8OrLatin1("caf\xE9"), "café");
  EXPECT_EQ(fromUtf8OrLatin1("café \uFFFD"), "café \uFFFD");
}

std::vector<WeightedPeak> selected(std::vector<Peak> peaks, Tolerance tolerance) {
  cleanPeaks(peaks);
  return selectPeaks({}, std::move(peaks), tolerance, 100'000);
}

TEST(PeakRepeats, AreSummedAtTheirWeightedMz) {
  const auto peaks = selected({{500, 30}, {500.004, 10}, {500, 40}, {500.008, 5}, {700, 1}}, {});
  ASSERT_EQ(peaks.size(), 3);
  EXPECT_NEAR(peaks[0].mz, 500.0005, 1e-9);
  EXPECT_EQ(peaks[0].intensity, 80);
  // It is near the second, but that chain does not join it to the first.
  EXPECT_EQ(peaks[1].mz, 500.008);
}

TEST(PeakRepeats, StayApartWhereTheToleranceOrTheLabelTellsThemApart) {
  EXPECT_EQ(selected({{500, 30}, {500.002, 10}}, {.value = 5}).size(), 2);
  EXPECT_EQ(selected({{127.124761, 30}, {127.131081, 10}}, {}).size(), 2);
}

TEST(PeakRepeats, InAnyOrderGiveThePeaksOfTheSummedSpectrum) {
  std::mt19937 random(1);
  std::vector<Peak> summed;
  std::vector<Peak> repeated;
  for (int i = 0; i < 300; ++i) {
    const Peak peak{200 + 3.7 * i, static_cast<float>(1 + random() % 50)};
    const std::size_t scans = 1 + random() % 20;
    repeated.insert(repeated.end(), scans, peak);
    summed.push_back({peak.mz, peak.intensity * static_cast<float>(scans)});
  }
  std::ranges::shuffle(repeated, random);
  const auto facts = [](const WeightedPeak& peak) {
    return std::tuple(peak.mz, peak.intensity, peak.weight);
  };
  for (const Tolerance tolerance : {Tolerance{}, Tolerance{0.5, false}}) {
    EXPECT_TRUE(std::ranges::equal(selected(repeated, tolerance), selected(summed, tolerance), {},
                                   facts, facts));
  }
}

TEST(PeakRepeats, LeaveOneOfACrowdOfPeaks) {
  std::vector<Peak> crowd(100'000);
  for (int i = 0; Peak & peak : crowd) peak = {600 + 5e-8 * i++, 1};
  EXPECT_EQ(selected(crowd, {}).size(), 1);
}

}  // namespace
}  // namespace prefilter
