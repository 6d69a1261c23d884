#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "base/free_memory.h"
#include "base/text.h"

namespace prefilter::test {
namespace {

TEST(ControlGroups, LimitMemoryAndCoresInBothVersions) {
  const std::filesystem::path root = testing::TempDir() + concat("control_groups_", getpid());
  const auto write = [&](const std::string& path, const std::string& text) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  };
  write("proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/old\n0::/job/step\n");
  write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  write("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu/old/cpu.cfs_period_us", "100000\n");
  EXPECT_GT(coresOfQuota(root), 1'000'000);
  write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  EXPECT_EQ(coresOfQuota(root), 3);
  write("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(coresOfQuota(root), 1);

  write("sys/fs/cgroup/job/memory.max", "9000\n");
  write("sys/fs/cgroup/job/step/memory.high", "5000\n");
  EXPECT_EQ(freeHostBytes(root), 5000);
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace prefilter::test
