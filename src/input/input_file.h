#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/file_stream.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace prefilter {

/// Reads a file from start to end, plain or gzipped. Throws CorruptInput.
class InputFile {
 public:
  explicit InputFile(std::string path);

  /// Fills `buffer`, less so only at the end of the file. Returns the number of bytes.
  std::size_t read(std::span<char> buffer);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// From 0 to 1.
  [[nodiscard]] double shareRead() const;

 private:
  struct EndInflating {
    void operator()(z_stream_s* stream) const;
  };

  std::size_t readStored(std::span<char> buffer);
  /// zlib's gzread() would silently drop what follows the gzip data, as after `cat a.gz b`.
  std::size_t unpack(std::span<char> buffer);

  std::string path_;
  FileStream file_;
  std::uint64_t size_ = 0;
  std::uint64_t stored_bytes_read_ = 0;

  /// Null for a plain file.
  std::unique_ptr<z_stream_s, EndInflating> gzip_;
  std::vector<char> packed_;
  std::uint64_t unpacked_bytes_ = 0;
  bool is_between_members_ = false;
};

}  // namespace prefilter
