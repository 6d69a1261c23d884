#include "io/input_file.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "io/limits.h"

namespace prefilter {

InputFile::InputFile(std::string path) : path_(std::move(path)), file_(nullptr, gzclose) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw CorruptInput(path_, "it is not an ordinary file");
  file_.reset(gzopen(path_.c_str(), "rbe"));
  if (!file_) throw CorruptInput(path_, std::generic_category().message(errno));
  constexpr unsigned kBufferBytes = 1 << 15;
  gzbuffer(file_.get(), kBufferBytes);
}

std::size_t InputFile::read(std::span<char> buffer) {
  const std::size_t bytes = gzfread(buffer.data(), 1, buffer.size(), file_.get());
  bytes_read_ += bytes;
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw CorruptInput(path_, std::generic_category().message(errno));
  if (status != Z_OK || (bytes < buffer.size() && hasTextAfterGzip())) {
    throw CorruptInput(path_, "its gzip data is damaged, cut short, or followed by other data");
  }
  if (bytes_read_ > std::max(kFreeGzipMebibytes << 20, kMostGzipRatio * gzoffset(file_.get()))) {
    throw CorruptInput(path_, concat("it unpacks to more than the limit of ", kMostGzipRatio,
                                     " times its size; if that is right, gunzip it first"));
  }
  return bytes;
}

/// zlib drops it in silence, so `cat a.gz b` would lose all of b. Gzip data ends with a checksum
/// and its length.
bool InputFile::hasTextAfterGzip() const {
  if (gzdirect(file_.get()) != 0) return false;
  std::array<char, 8> end{};
  std::ifstream(path_).seekg(-std::ssize(end), std::ios::end).read(end.data(), end.size());
  const auto isText = [](char c) { return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'); };
  return std::ranges::all_of(end, isText) && std::bit_cast<std::array<std::uint32_t, 2>>(end)[1] !=
                                                 static_cast<std::uint32_t>(bytes_read_);
}

double InputFile::fractionRead() const {
  return std::min(1.0, static_cast<double>(gzoffset(file_.get())) /
                           static_cast<double>(std::max<std::uint64_t>(size_, 1)));
}

}  // namespace prefilter
