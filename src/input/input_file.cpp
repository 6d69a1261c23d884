#include "input/input_file.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "common/errors.h"
#include "input/limits.h"
#include "output/text.h"

namespace prefilter {

void InputFile::Close::operator()(gzFile_s* file) const { gzclose(file); }

InputFile::InputFile(std::string path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rb")) {
  if (!file_) throw CorruptInput(path_, std::generic_category().message(errno));
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) throw CorruptInput(path_, "it is not an ordinary file");
}

std::size_t InputFile::read(std::span<char> buffer) {
  const std::size_t bytes = gzfread(buffer.data(), 1, buffer.size(), file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw CorruptInput(path_, std::generic_category().message(errno));
  if (status != Z_OK) throw CorruptInput(path_, "its gzip data is damaged or cut short");
  bytes_read_ += bytes;
  const auto packed_bytes = static_cast<std::uint64_t>(gzoffset(file_.get()));
  if (bytes_read_ > std::max(kFreeGzipMebibytes << 20, kMostGzipRatio * packed_bytes)) {
    throw CorruptInput(path_, concat("it unpacks to more than the limit of ", kMostGzipRatio,
                                     " times its size; if that is right, gunzip it first"));
  }
  return bytes;
}

double InputFile::shareRead() const {
  return std::min(1.0, static_cast<double>(gzoffset(file_.get())) /
                           static_cast<double>(std::max<std::uint64_t>(size_, 1)));
}

}  // namespace prefilter
