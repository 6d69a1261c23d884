#include "output/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <QSaveFile>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "common/errors.h"

namespace prefilter {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBlockBytes = std::size_t{1} << 20;
constexpr std::size_t kBytesPerWriteBack = 16 * kBlockBytes;

/// For calls that set errno.
void require(bool succeeded, const std::string& path) {
  if (!succeeded) throw CannotWrite(path, std::generic_category().message(errno));
}

FileStream streamOn(int descriptor, const char* mode, const std::string& path) {
  require(descriptor >= 0, path);
  FileStream stream(fdopen(descriptor, mode));
  require(stream != nullptr, path);
  return stream;
}

void writeAll(const FileStream& stream, std::string_view text, const std::string& path) {
  require(text.empty() || std::fwrite(text.data(), text.size(), 1, stream.get()) == 1, path);
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), file_(std::make_unique<QSaveFile>(QString::fromStdString(path_))) {
  // Qt would write to another name.
  if (file_->fileName().toStdString() != path_) throw CannotWrite(path_, "its name is not UTF-8");
  // Committing renames a new file over the old one, which must never happen to a device or a pipe.
  std::error_code ignored;
  const auto status = fs::status(path_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw CannotWrite(path_, "it is not an ordinary file");
  }
  if (!file_->open(QIODevice::WriteOnly)) {
    throw CannotWrite(path_, file_->errorString().toStdString());
  }
  stream_ = streamOn(dup(file_->handle()), "w", path_);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view text) {
  writeAll(stream_, text, path_);
  // commit() waits for the disk, which can start now. This is only advice, so it may fail.
  unsynced_bytes_ += text.size();
  if (unsynced_bytes_ < kBytesPerWriteBack) return;
  sync_file_range(file_->handle(), 0, 0, SYNC_FILE_RANGE_WRITE);
  unsynced_bytes_ = 0;
}

void OutputFile::commit() {
  require(std::fclose(stream_.release()) == 0, path_);
  // A file server may report a full disk only now, and Qt would ignore that. EINVAL says that the
  // file system has no such call.
  require(fsync(file_->handle()) == 0 || errno == EINVAL, path_);
  if (!file_->commit()) throw CannotWrite(path_, file_->errorString().toStdString());
}

Spool::Spool(std::string output_path) : output_path_(std::move(output_path)) {
  std::error_code error;
  std::string name = fs::weakly_canonical(output_path_, error).replace_filename(".spool.XXXXXX");
  if (error) throw CannotWrite(output_path_, error.message());
  stream_ = streamOn(mkstemp(name.data()), "w+", output_path_);
  // Without a name it goes with the process, however that ends.
  require(unlink(name.c_str()) == 0, output_path_);
}

void Spool::write(std::string_view text) { writeAll(stream_, text, output_path_); }

void Spool::copyTo(OutputFile& output) {
  forEachBlock(1, [&](std::string_view block) { output.write(block); });
}

void Spool::forEachBlock(std::size_t unit_bytes,
                         const std::function<void(std::string_view)>& visit) {
  require(std::fseek(stream_.get(), 0, SEEK_SET) == 0, output_path_);
  std::vector<char> block(kBlockBytes / unit_bytes * unit_bytes);
  while (std::feof(stream_.get()) == 0) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), stream_.get());
    require(std::ferror(stream_.get()) == 0, output_path_);
    visit({block.data(), size});
  }
}

}  // namespace prefilter
