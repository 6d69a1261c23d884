// What the machine, a container, a cluster job or `ulimit` leaves to this process. `root` is where
// /proc and /sys lie.
#pragma once

#include <cstdint>
#include <filesystem>

namespace prefilter {

/// The bytes that this process can still take: what the kernel has available, and no more than its
/// own limits or those of any control group above it allow.
std::uint64_t freeHostBytes(const std::filesystem::path& root = "/");

/// The cores that the quotas of its control groups come to, rounded up. The largest number if
/// there is no quota.
std::uint64_t coresOfQuota(const std::filesystem::path& root = "/");

}  // namespace prefilter
