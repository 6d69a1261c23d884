#include <gtest/gtest.h>

#include "io/file_warnings.h"

namespace prefilter {
namespace {

TEST(FileWarnings, AnnounceAHugeIdXmlOnceAndBeforeItIsWritten) {
  Job job;
  job.spectra_paths = {"run.mzML"};
  job.idxml_paths = {"run.idXML"};
  std::vector<std::string> warnings;
  FileWarnings watcher(job, [&](const std::string& warning) { warnings.push_back(warning); });

  Results results;
  results.matches.emplace_back(100'000);
  const auto add = [&](int times) {
    for (int i = 0; i < times; ++i) watcher.add(results);
  };
  add(20);
  EXPECT_TRUE(warnings.empty());
  add(20);
  add(20);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_NE(warnings[0].find("-out_tsv suits deep lists"), std::string::npos);
}

}  // namespace
}  // namespace prefilter
