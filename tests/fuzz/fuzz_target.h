// What the fuzz targets share. Each defines fuzz(), and is the only file of its program.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace prefilter::test {

/// Any exception that leaves it is a finding.
void fuzz(std::string_view input);

inline void expect(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(std::string("it is not true that ") + claim);
}

/// A folder of this process's own, for readers that take a path.
class ScratchFolder {
 public:
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // NOLINTNEXTLINE(modernize-use-nodiscard): not every caller needs the path
  std::string write(const std::string& name, std::string_view content) const {
    const std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    // Emptying the old file instead would make ext4 wait for the disk.
    std::filesystem::remove(file);
    std::ofstream(file, std::ios::binary) << content;
    return file;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("prefilter-fuzz-" + std::to_string(getpid()));
};

}  // namespace prefilter::test

// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming): libFuzzer's entry
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  prefilter::test::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
