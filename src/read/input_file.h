#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's

namespace prefilter {

/// Reads a file from start to end, plain or gzipped. Throws CorruptInput.
class InputFile {
 public:
  explicit InputFile(std::string path);

  /// Fills `buffer`, less so only at the end of the file. Returns the number of bytes.
  std::size_t read(std::span<char> buffer);
  /// Likewise, but the bytes as they are stored, from `offset` on. Threads may call it at once.
  [[nodiscard]] std::size_t readStored(std::uint64_t offset, std::span<char> buffer) const;

  [[nodiscard]] bool isGzipped() const;
  [[nodiscard]] const std::string& path() const { return path_; }
  /// As it is stored.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// From 0 to 1.
  [[nodiscard]] double fractionRead() const;

 private:
  std::string path_;
  /// `stream_` closes it.
  int descriptor_ = -1;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
  std::uint64_t size_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace prefilter
