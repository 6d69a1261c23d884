#include "input/input_file.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <new>
#include <system_error>
#include <utility>

#include "common/errors.h"
#include "input/limits.h"
#include "output/text.h"

namespace prefilter {
namespace {

constexpr std::size_t kPackedBlockBytes = 1 << 16;
constexpr int kGzipWindowBits = 16 + MAX_WBITS;

}  // namespace

void InputFile::EndInflating::operator()(z_stream_s* stream) const {
  inflateEnd(stream);
  delete stream;
}

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw CorruptInput(path_, "it is not an ordinary file");
  file_.reset(std::fopen(path_.c_str(), "rbe"));
  if (!file_) throw CorruptInput(path_, std::generic_category().message(errno));

  std::string start(2, 0);
  const bool is_gzip = readStored(start) == start.size() && start == "\x1F\x8B";
  stored_bytes_read_ = 0;
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) {
    throw CorruptInput(path_, std::generic_category().message(errno));
  }
  if (!is_gzip) return;
  packed_.resize(kPackedBlockBytes);
  gzip_.reset(new z_stream{});
  if (inflateInit2(gzip_.get(), kGzipWindowBits) != Z_OK) throw std::bad_alloc();
}

std::size_t InputFile::read(std::span<char> buffer) {
  if (!gzip_) return readStored(buffer);
  const std::size_t bytes = unpack(buffer);
  unpacked_bytes_ += bytes;
  const std::uint64_t packed_bytes = stored_bytes_read_ - gzip_->avail_in;
  if (unpacked_bytes_ > std::max(kFreeGzipMebibytes << 20, kMostGzipRatio * packed_bytes)) {
    throw CorruptInput(path_, concat("it unpacks to more than the limit of ", kMostGzipRatio,
                                     " times its size; if that is right, gunzip it first"));
  }
  return bytes;
}

std::size_t InputFile::readStored(std::span<char> buffer) {
  const std::size_t bytes = std::fread(buffer.data(), 1, buffer.size(), file_.get());
  if (std::ferror(file_.get()) != 0) {
    throw CorruptInput(path_, std::generic_category().message(errno));
  }
  stored_bytes_read_ += bytes;
  return bytes;
}

std::size_t InputFile::unpack(std::span<char> buffer) {
  z_stream& stream = *gzip_;
  stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
  stream.avail_out = static_cast<uInt>(buffer.size());
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(packed_.data());
      stream.avail_in = static_cast<uInt>(readStored(packed_));
    }
    if (is_between_members_ && stream.avail_in == 0) break;
    if (is_between_members_ && *stream.next_in == 0) {  // Padding, as from a tape.
      ++stream.next_in;
      --stream.avail_in;
      continue;
    }
    const int status = inflate(&stream, Z_NO_FLUSH);
    is_between_members_ = status == Z_STREAM_END;
    if ((is_between_members_ ? inflateReset(&stream) : status) != Z_OK) {
      throw CorruptInput(path_, "its gzip data is damaged, cut short, or followed by other data");
    }
  }
  return buffer.size() - stream.avail_out;
}

double InputFile::shareRead() const {
  return std::min(1.0, static_cast<double>(stored_bytes_read_) /
                           static_cast<double>(std::max<std::uint64_t>(size_, 1)));
}

}  // namespace prefilter
