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

class InputFile::Stream {
 public:
  explicit Stream(const std::string& path) : file_(gzopen(path.c_str(), "rbe"), gzclose) {
    if (!file_) throw CorruptInput(path, std::generic_category().message(errno));
    constexpr unsigned kBufferBytes = 1 << 15;
    gzbuffer(get(), kBufferBytes);
  }

  [[nodiscard]] gzFile get() const { return file_.get(); }

 private:
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

namespace {

/// zlib drops it in silence, so `cat a.gz b` would lose all of b. Gzip data ends with a checksum
/// and its length.
bool hasTextAfterGzip(const std::string& path, std::uint64_t unpacked_bytes) {
  std::array<char, 8> end{};
  std::ifstream(path).seekg(-std::ssize(end), std::ios::end).read(end.data(), end.size());
  const auto isText = [](char c) { return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'); };
  return std::ranges::all_of(end, isText) && std::bit_cast<std::array<std::uint32_t, 2>>(end)[1] !=
                                                 static_cast<std::uint32_t>(unpacked_bytes);
}

}  // namespace

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw CorruptInput(path_, "it is not an ordinary file");
  stream_ = std::make_unique<Stream>(path_);
}

InputFile::~InputFile() = default;

std::size_t InputFile::read(std::span<char> buffer) {
  gzFile_s* const file = stream_->get();
  const std::size_t bytes = gzfread(buffer.data(), 1, buffer.size(), file);
  bytes_read_ += bytes;
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) throw CorruptInput(path_, std::generic_category().message(errno));
  const bool ends_gzip = bytes < buffer.size() && gzdirect(file) == 0;
  if (status != Z_OK || (ends_gzip && hasTextAfterGzip(path_, bytes_read_))) {
    throw CorruptInput(path_, "its gzip data is damaged, cut short, or followed by other data");
  }
  if (bytes_read_ > std::max(kFreeGzipMebibytes << 20, kMostGzipRatio * gzoffset(file))) {
    throw CorruptInput(path_, concat("it unpacks to more than the limit of ", kMostGzipRatio,
                                     " times its size; if that is right, gunzip it first"));
  }
  return bytes;
}

double InputFile::fractionRead() const {
  return std::min(1.0, static_cast<double>(gzoffset(stream_->get())) /
                           static_cast<double>(std::max<std::uint64_t>(size_, 1)));
}

}  // namespace prefilter
