#include "base/free_memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace prefilter {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

/// The number after the word `key`, or with no key the file's first word, if that is a number.
std::optional<std::uint64_t> numberIn(const fs::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The folders of the process's control group and of all above it. Version 2 has one hierarchy,
/// for which `controller` is empty, and version 1 one for each controller.
std::vector<fs::path> groupsOf(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controllers, ':') &&
                                              std::getline(memberships, path);) {
    if (concat(',', controllers, ',').find(concat(',', controller, ',')) == std::string::npos)
      continue;
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      folders.push_back(root / "sys/fs/cgroup" / controller / group);
      if (group.empty()) break;
    }
  }
  return folders;
}

std::uint64_t leftOf(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

/// Cached files count against a limit too, but the kernel drops them to make room.
std::uint64_t leftInGroups(const fs::path& root, const std::string& controller,
                           std::string_view limit_file, std::string_view anonymous_key) {
  std::uint64_t left = kUnlimited;
  for (const fs::path& folder : groupsOf(root, controller)) {
    if (const auto limit = numberIn(folder / limit_file)) {
      left = std::min(left,
                      leftOf(*limit, numberIn(folder / "memory.stat", anonymous_key).value_or(0)));
    }
  }
  return left;
}

/// These limits also count what is reserved and never touched, such as stacks and the spare room
/// of a vector, so a part is set aside for that.
std::uint64_t leftOfUlimit(const fs::path& root, int resource, std::string_view used_key) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  return leftOf(limit.rlim_cur, numberIn(root / "proc/self/status", used_key).value_or(0) * 1024) /
         4 * 3;
}

}  // namespace

std::uint64_t freeHostBytes(const fs::path& root) {
  const auto kibibytes = numberIn(root / "proc/meminfo", "MemAvailable:");
  return std::min(
      {kibibytes ? *kibibytes * 1024 : kUnlimited,
       leftInGroups(root, "memory", "memory.limit_in_bytes", "total_rss"),
       leftInGroups(root, "", "memory.max", "anon"), leftInGroups(root, "", "memory.high", "anon"),
       leftOfUlimit(root, RLIMIT_AS, "VmSize:"), leftOfUlimit(root, RLIMIT_DATA, "VmData:")});
}

std::uint64_t coresOfQuota(const fs::path& root) {
  std::uint64_t cores = kUnlimited;
  // Without a quota, the files say "max" and -1.
  const auto limitTo = [&](std::int64_t quota, std::int64_t period) {
    if (quota > 0 && period > 0) cores = std::min<std::uint64_t>(cores, (quota - 1) / period + 1);
  };
  for (const fs::path& folder : groupsOf(root, "")) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    std::ifstream(folder / "cpu.max") >> quota >> period;
    limitTo(quota, period);
  }
  for (const fs::path& folder : groupsOf(root, "cpu")) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
    limitTo(quota, period);
  }
  return cores;
}

}  // namespace prefilter
