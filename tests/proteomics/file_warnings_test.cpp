#include "pipeline/file_warnings.h"

#include <gtest/gtest.h>

namespace prefilter {
namespace {

TEST(FileWarnings, AnnounceAHugeIdXmlOnceAndBeforeItIsWritten) {
  Job job;
  job.spectra_paths = {"run.mzML"};
  job.idxml_paths = {"run.idXML"};
  std::vector<std::string> warnings;
  FileWarnings watcher(job, [&](const std::string& warning) { warnings.push_back(warning); });

  watcher.add({}, 2'000'000);
  EXPECT_TRUE(warnings.empty());
  watcher.add({}, 2'000'000);
  watcher.add({}, 2'000'000);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_NE(warnings[0].find("-out_tsv suits deep lists"), std::string::npos);
}

}  // namespace
}  // namespace prefilter
