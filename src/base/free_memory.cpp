#include "base/free_memory.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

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

/// The names that one version of control groups uses.
struct Hierarchy {
  std::string_view controller;
  std::string_view mount;
  std::string_view limit;
  /// Cached files count against the limit too, but the kernel drops them to make room.
  std::string_view anonymous;
};
constexpr Hierarchy kVersion1{":memory:", "sys/fs/cgroup/memory", "memory.limit_in_bytes",
                              "total_rss"};
constexpr Hierarchy kVersion2{"::", "sys/fs/cgroup", "memory.max", "anon"};

std::uint64_t leftInGroups(const fs::path& root, const Hierarchy& hierarchy) {
  std::uint64_t left = kUnlimited;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const std::size_t found = line.find(hierarchy.controller);
    if (found == std::string::npos) continue;
    fs::path group = fs::path(line.substr(found + hierarchy.controller.size())).relative_path();
    for (;; group = group.parent_path()) {
      const fs::path folder = root / hierarchy.mount / group;
      if (const auto limit = numberIn(folder / hierarchy.limit)) {
        const std::uint64_t used =
            numberIn(folder / "memory.stat", hierarchy.anonymous).value_or(0);
        left = std::min(left, *limit - std::min(*limit, used));
      }
      if (group.empty()) break;
    }
  }
  return left;
}

}  // namespace

std::uint64_t freeHostBytes(const fs::path& root) {
  const auto kibibytes = numberIn(root / "proc/meminfo", "MemAvailable:");
  return std::min({kibibytes ? *kibibytes * 1024 : kUnlimited, leftInGroups(root, kVersion1),
                   leftInGroups(root, kVersion2)});
}

}  // namespace prefilter
