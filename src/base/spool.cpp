#include "base/spool.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "base/errors.h"

namespace prefilter {
namespace {

FileStream namelessFileBeside(const std::string& path) {
  std::error_code error;
  std::string name =
      std::filesystem::weakly_canonical(path, error).replace_filename(".spool.XXXXXX");
  if (error) throw CannotWrite(path, error.message());
  FileStream stream(mkstemp(name.data()), "w+", path);
  // Without a name it goes with the process, however that ends.
  stream.require(unlink(name.c_str()) == 0);
  return stream;
}

}  // namespace

FileStream::FileStream(int descriptor, const char* mode, std::string output_path)
    : output_path_(std::move(output_path)),
      stream_(descriptor < 0 ? nullptr : fdopen(descriptor, mode)) {
  require(stream_ != nullptr);
}

void FileStream::write(std::string_view text) const {
  require(text.empty() || std::fwrite(text.data(), text.size(), 1, get()) == 1);
}

void FileStream::close() { require(std::fclose(stream_.release()) == 0); }

void FileStream::require(bool succeeded) const {
  if (!succeeded) throw CannotWrite(output_path_, std::generic_category().message(errno));
}

Spool::Spool(const std::string& output_path) : stream_(namelessFileBeside(output_path)) {}

void Spool::read(std::uint64_t begin, std::span<char> bytes) const {
  stream_.require(std::fflush(stream_.get()) == 0);
  while (!bytes.empty()) {
    const ssize_t size =
        pread(fileno(stream_.get()), bytes.data(), bytes.size(), static_cast<off_t>(begin));
    stream_.require(size > 0);
    begin += size;
    bytes = bytes.subspan(size);
  }
}

void Spool::forEachBlock(std::uint64_t begin, std::uint64_t end,
                         const std::function<void(std::string_view)>& visit) const {
  stream_.require(fseeko(stream_.get(), static_cast<off_t>(begin), SEEK_SET) == 0);
  std::vector<char> block(kBlockBytes);
  for (; begin < end && std::feof(stream_.get()) == 0; begin += kBlockBytes) {
    const std::size_t size =
        std::fread(block.data(), 1, std::min(kBlockBytes, end - begin), stream_.get());
    stream_.require(std::ferror(stream_.get()) == 0);
    visit({block.data(), size});
  }
}

}  // namespace prefilter
