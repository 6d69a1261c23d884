#include "read/input_file.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <filesystem>
#include <new>
#include <system_error>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "read/limits.h"

namespace prefilter {
namespace {

constexpr unsigned kGzipBufferBytes = 1 << 15;

[[noreturn]] void failWithErrno(const std::string& path) {
  throw CorruptInput(path, std::generic_category().message(errno));
}

/// zlib drops it in silence, so `cat a.gz b` would lose all of b. Gzip data ends with a checksum
/// and its length.
bool hasTextAfterGzip(const InputFile& file, std::uint64_t unpacked_bytes) {
  std::array<char, 8> end{};
  if (file.size() < end.size() || file.readStored(file.size() - end.size(), end) == 0) return false;
  const auto isText = [](char c) { return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r'); };
  return std::ranges::all_of(end, isText) && std::bit_cast<std::array<std::uint32_t, 2>>(end)[1] !=
                                                 static_cast<std::uint32_t>(unpacked_bytes);
}

}  // namespace

InputFile::InputFile(std::string path) : path_(std::move(path)), stream_(nullptr, gzclose) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw CorruptInput(path_, "it is not an ordinary file");
  descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) failWithErrno(path_);
  stream_.reset(gzdopen(descriptor_, "rb"));
  if (!stream_) {
    close(descriptor_);
    throw std::bad_alloc();
  }
  gzbuffer(stream_.get(), kGzipBufferBytes);
}

std::size_t InputFile::read(std::span<char> buffer) {
  gzFile_s* const file = stream_.get();
  const std::size_t bytes = gzfread(buffer.data(), 1, buffer.size(), file);
  bytes_read_ += bytes;
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) failWithErrno(path_);
  const bool ends_gzip = bytes < buffer.size() && isGzipped();
  if (status != Z_OK || (ends_gzip && hasTextAfterGzip(*this, bytes_read_))) {
    throw CorruptInput(path_, "its gzip data is damaged, cut short, or followed by other data");
  }
  if (bytes_read_ > std::max(kFreeGzipMebibytes << 20, kMostGzipRatio * gzoffset(file))) {
    throw CorruptInput(path_, concat("it unpacks to more than the limit of ", kMostGzipRatio,
                                     " times its size; if that is right, gunzip it first"));
  }
  return bytes;
}

std::size_t InputFile::readStored(std::uint64_t offset, std::span<char> buffer) const {
  std::size_t size = 0;
  while (size < buffer.size()) {
    const ssize_t bytes =
        pread(descriptor_, &buffer[size], buffer.size() - size, static_cast<off_t>(offset + size));
    if (bytes == 0) break;
    if (bytes < 0 && errno != EINTR) failWithErrno(path_);
    size += std::max<ssize_t>(bytes, 0);
  }
  return size;
}

bool InputFile::isGzipped() const { return gzdirect(stream_.get()) == 0; }

double InputFile::fractionRead() const {
  return std::min(1.0, static_cast<double>(gzoffset(stream_.get())) /
                           static_cast<double>(std::max<std::uint64_t>(size_, 1)));
}

}  // namespace prefilter
