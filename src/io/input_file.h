#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace prefilter {

/// Reads a file from start to end, plain or gzipped. Throws CorruptInput.
class InputFile {
 public:
  explicit InputFile(std::string path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Fills `buffer`, less so only at the end of the file. Returns the number of bytes.
  std::size_t read(std::span<char> buffer);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// As it is stored.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// From 0 to 1.
  [[nodiscard]] double fractionRead() const;

 private:
  class Stream;

  std::string path_;
  std::unique_ptr<Stream> stream_;
  std::uint64_t size_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace prefilter
