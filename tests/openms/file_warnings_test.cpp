#include <gtest/gtest.h>

#include "learn/file_warnings.h"

namespace prefilter {
namespace {

TEST(FileWarnings, AnnounceAHugeIdXml) {
  std::vector<std::string> warnings;
  const Warn warn = [&](const std::string& warning) { warnings.push_back(warning); };
  checkHitFile("run.idXML", 2'000'000, warn);
  EXPECT_TRUE(warnings.empty());
  checkHitFile("run.idXML", 4'000'000, warn);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_NE(warnings[0].find("-out_tsv suits deep lists"), std::string::npos);
}

}  // namespace
}  // namespace prefilter
