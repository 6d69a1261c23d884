// A whole job whose GPU fails after the first batches. CUDA cannot recover within a process, so
// each such job has one of its own.
#include <OpenMS/FORMAT/MzMLFile.h>
#include <OpenMS/KERNEL/MSExperiment.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <mutex>
#include <random>
#include <sstream>

#include "base/text.h"
#include "command/prefilter_command.h"
#include "gpu_failure/sticky_error.h"
#include "read/openms/openms_internals.h"
#include "support/skip.h"
#include "tool/chemistry_loader.h"
#include "tool/openms_installation.h"

namespace prefilter::test {
namespace {

namespace fs = std::filesystem;

constexpr int kEngineError = 9;

class GpuBreakingConsole final : public SilentConsole {
 public:
  void note(const std::string& message) override { std::cerr << message << '\n'; }
  void setFractionDone(double fraction) override {
    if (fraction > 0.6) std::call_once(broken_, provokeStickyError);
  }

 private:
  std::once_flag broken_;
};

void writeProteins(const std::string& path, std::mt19937& random) {
  constexpr std::string_view kResidues = "ADEFGHKLNQRSTVWY";
  std::ofstream file(path);
  for (int protein = 0; protein < 50; ++protein) {
    file << ">P" << protein << '\n';
    for (int i = 0; i < 300; ++i) file << kResidues[random() % kResidues.size()];
    file << '\n';
  }
}

void writeSpectra(const std::string& path, std::mt19937& random) {
  std::uniform_real_distribution<double> gap(2, 30);
  OpenMS::PeakMap spectra;
  for (int scan = 1; scan <= 2048; ++scan) {
    OpenMS::MSSpectrum spectrum;
    spectrum.setNativeID(concat("scan=", scan));
    spectrum.setMSLevel(2);
    spectrum.setType(OpenMS::SpectrumSettings::CENTROID);
    spectrum.getPrecursors().emplace_back().setMZ(700);
    double mz = 150;
    for (int peak = 0; peak < 60; ++peak) spectrum.push_back({mz += gap(random), 100});
    spectra.addSpectrum(spectrum);
  }
  OpenMS::MzMLFile().store(path, spectra);
}

[[noreturn]] void runWhileTheGpuFails(const Job& job) {
  try {
    GpuBreakingConsole console;
    for (const auto& [label, text] : runJob(job, openMsInstallation(), console))
      std::cerr << label << ": " << text << '\n';
    std::_Exit(EXIT_SUCCESS);
  } catch (const EngineError& error) {
    std::cerr << error.what() << '\n';
    std::_Exit(kEngineError);
  }
}

class GpuFailure : public testing::Test {
 protected:
  void SetUp() override {
    if (!requireEngine(kGpuEngine)) return;
    // The job's process then starts afresh, where a fork could not use CUDA.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    // As in the tool, OpenMS sets up its globals before there are threads.
    startXmlPlatform();
    makeChemistry(job_.settings.chemistry, openMsCatalogue());

    fs::create_directories(results_);
    job_.spectra_paths = {folder_ / "spectra.mzML"};
    job_.database_paths = {folder_ / "proteins.fasta"};
    job_.hit_paths = {results_ / "hits.idXML"};
    job_.tsv_path = results_ / "hits.tsv";
    job_.settings.precursor.mode = PrecursorMode::kOff;
    job_.settings.searcher.threads = 2;
    job_.test_mode = true;
    std::mt19937 random(1);
    writeProteins(job_.database_paths.front(), random);
    writeSpectra(job_.spectra_paths.front(), random);
  }

  void TearDown() override { fs::remove_all(folder_); }

  [[nodiscard]] Job jobOn(const std::string& engine) const {
    Job job = job_;
    job.settings.searcher.engine = engine;
    return job;
  }

  void writeEarlierResults() const {
    std::ofstream(job_.hit_paths.front()) << "an earlier idXML";
    std::ofstream(job_.tsv_path) << "an earlier table";
  }

  [[nodiscard]] std::map<fs::path, std::string> results() const {
    std::map<fs::path, std::string> contents;
    for (const fs::path& path : fs::directory_iterator(results_)) {
      contents[path] = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    }
    return contents;
  }

 private:
  fs::path folder_ =
      concat(testing::TempDir(), testing::UnitTest::GetInstance()->current_test_info()->name());
  fs::path results_ = folder_ / "results";
  Job job_;
};

TEST_F(GpuFailure, EndsANamedEngineAndLeavesTheEarlierResults) {
  writeEarlierResults();
  const auto earlier = results();
  for (const char* const engine : {"gpu", "csr-vector-row"}) {
    EXPECT_EXIT(runWhileTheGpuFails(jobOn(engine)), testing::ExitedWithCode(kEngineError),
                "the GPU failed to .*: device-side assert");
    EXPECT_EQ(results(), earlier) << engine;
  }
}

TEST_F(GpuFailure, LetsAutoGoOnToTheResultsOfTheCpu) {
  SilentConsole console;
  runJob(jobOn("cpu"), openMsInstallation(), console);
  const auto expected = results();
  ASSERT_GT(expected.begin()->second.size(), 1'000'000);
  writeEarlierResults();
  EXPECT_EXIT(runWhileTheGpuFails(jobOn("auto")), testing::ExitedWithCode(EXIT_SUCCESS),
              "Engine: cpu .*because the GPU failed to .*: device-side assert");
  // EXPECT_EQ would print megabytes.
  EXPECT_TRUE(results() == expected);
}

TEST_F(GpuFailure, LetsAutoGoOnPairingOnTheCpu) {
  const auto linkJobOn = [&](const std::string& engine) {
    Job job = jobOn(engine);
    job.settings.precursor.mode = PrecursorMode::kClosed;
    job.settings.top_hits = 2;
    job.crosslinks = {.linker = linkerNamed("BS3")};
    return job;
  };
  SilentConsole console;
  runJob(linkJobOn("cpu"), openMsInstallation(), console);
  const auto expected = results();
  ASSERT_GT(expected.begin()->second.size(), 1'000'000);
  writeEarlierResults();
  EXPECT_EXIT(runWhileTheGpuFails(linkJobOn("auto")), testing::ExitedWithCode(EXIT_SUCCESS),
              "Pairing: +cpu .*because the GPU failed to");
  EXPECT_TRUE(results() == expected);
}

}  // namespace
}  // namespace prefilter::test
