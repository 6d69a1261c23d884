#include "write/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "base/unicode.h"

namespace prefilter {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBytesPerWriteBack = std::size_t{16} << 20;

// The kernel's limit.
constexpr int kMostLinks = 40;
constexpr std::size_t kLongestStemOfDraft = 200;

fs::path temporaryNameFor(const fs::path& destination) {
  const std::string stem = destination.filename().string().substr(0, kLongestStemOfDraft);
  return destination.parent_path() / concat(stem, '.', std::random_device()(), ".part");
}

}  // namespace

fs::path destinationOf(fs::path path) {
  std::error_code error;
  for (int links = 0; links < kMostLinks; ++links) {
    fs::path whole = fs::absolute(path, error);
    path = fs::weakly_canonical(whole.parent_path(), error) / whole.filename();
    if (error) return whole;
    if (path.native().starts_with("/proc/") || !fs::is_symlink(path, error)) break;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

OutputFile::Draft::Draft(const std::string& path)
    : destination_(destinationOf(path)), temporary_name_(temporaryNameFor(destination_)) {
  const auto require = [&](bool holds) {
    if (!holds) throw CannotWrite(path, std::generic_category().message(errno));
  };
  if (fromUtf8OrLatin1(path) != path) throw CannotWrite(path, "its name is not UTF-8");
  struct stat earlier {};
  const bool exists = stat(path.c_str(), &earlier) == 0;
  require(exists || errno == ENOENT);
  // Committing renames a new file over the old one, which must never happen to a device or a pipe.
  if (exists && !S_ISREG(earlier.st_mode)) throw CannotWrite(path, "it is not an ordinary file");
  require(!exists || faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0);

  const mode_t mode = exists ? earlier.st_mode & ACCESSPERMS : DEFFILEMODE;
  descriptor_ = open(destination_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor_ < 0) {
    descriptor_ = open(temporary_name_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    require(descriptor_ >= 0);
    has_name_ = true;
  }
  // The umask is for new files. A file system without permissions refuses this, which does no harm.
  if (exists) fchmod(descriptor_, mode);
}

OutputFile::Draft::~Draft() {
  if (has_name_) unlink(temporary_name_.c_str());
  close(descriptor_);
}

bool OutputFile::Draft::replaceDestination() {
  // A link cannot replace a file, so the draft first gets a name of its own.
  has_name_ = has_name_ || linkat(AT_FDCWD, concat("/proc/self/fd/", descriptor_).c_str(), AT_FDCWD,
                                  temporary_name_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  if (!has_name_ || rename(temporary_name_.c_str(), destination_.c_str()) != 0) return false;
  has_name_ = false;
  return true;
}

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      draft_(path_),
      stream_(fdopen(dup(draft_.descriptor()), "w"), std::fclose) {
  require(stream_ != nullptr);
}

void OutputFile::require(bool succeeded) const {
  if (!succeeded) throw CannotWrite(path_, std::generic_category().message(errno));
}

void OutputFile::write(std::string_view text) {
  require(text.empty() || std::fwrite(text.data(), text.size(), 1, stream_.get()) == 1);
  unsynced_bytes_ += text.size();
  if (unsynced_bytes_ >= kBytesPerWriteBack) startWriteBack();
}

void OutputFile::startWriteBack() {
  require(std::fflush(stream_.get()) == 0);
  // This is only advice, so it may fail.
  sync_file_range(draft_.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
  unsynced_bytes_ = 0;
}

void OutputFile::finish() {
  startWriteBack();
  require(std::fclose(stream_.release()) == 0);
  is_finished_ = true;
}

void OutputFile::commit() {
  if (!is_finished_) finish();
  // A file server may report a full disk only now. EINVAL says that the file system has no such
  // call.
  require(fsync(draft_.descriptor()) == 0 || errno == EINVAL);
  require(draft_.replaceDestination());
}

}  // namespace prefilter
