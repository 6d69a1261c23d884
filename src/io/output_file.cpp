#include "io/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <QSaveFile>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/errors.h"

namespace prefilter {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBytesPerWriteBack = std::size_t{16} << 20;

std::unique_ptr<QSaveFile> openSaveFile(const std::string& path) {
  auto file = std::make_unique<QSaveFile>(QString::fromStdString(path));
  // Qt would write to another name.
  if (file->fileName().toStdString() != path) throw CannotWrite(path, "its name is not UTF-8");
  // Committing renames a new file over the old one, which must never happen to a device or a pipe.
  std::error_code ignored;
  const auto status = fs::status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw CannotWrite(path, "it is not an ordinary file");
  }
  if (!file->open(QIODevice::WriteOnly)) throw CannotWrite(path, file->errorString().toStdString());
  return file;
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      file_(openSaveFile(path_)),
      stream_(dup(file_->handle()), "w", path_) {}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view text) {
  stream_.write(text);
  // commit() waits for the disk, which can start now. This is only advice, so it may fail.
  unsynced_bytes_ += text.size();
  if (unsynced_bytes_ < kBytesPerWriteBack) return;
  sync_file_range(file_->handle(), 0, 0, SYNC_FILE_RANGE_WRITE);
  unsynced_bytes_ = 0;
}

void OutputFile::commit() {
  stream_.close();
  // A file server may report a full disk only now, and Qt would ignore that. EINVAL says that the
  // file system has no such call.
  stream_.require(fsync(file_->handle()) == 0 || errno == EINVAL);
  if (!file_->commit()) throw CannotWrite(path_, file_->errorString().toStdString());
}

}  // namespace prefilter
