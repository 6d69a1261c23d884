#pragma once

#include <cstdint>
#include <filesystem>

namespace prefilter {

/// The bytes that this process can still take: what the kernel has available, and no more than any
/// control group above the process allows. `root` is where /proc and /sys lie.
std::uint64_t freeHostBytes(const std::filesystem::path& root = "/");

}  // namespace prefilter
