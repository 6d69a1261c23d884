#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace prefilter {

/// Where writing to `path` would go, also through a link to a file that is not there yet. It stops
/// in /proc, whose links stand for open files.
std::filesystem::path destinationOf(std::filesystem::path path);

/// A file that appears whole or not at all: until commit(), whatever is at its path stays.
/// Throws CannotWrite.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  void write(std::string_view text);
  /// Ends the writing, and lets the disk begin what commit() waits for.
  void finish();
  [[nodiscard]] bool isFinished() const { return is_finished_; }
  void commit();

 private:
  /// Beside its destination, and without a name where the file system allows that.
  class Draft {
   public:
    explicit Draft(const std::string& path);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    [[nodiscard]] int descriptor() const { return descriptor_; }
    /// False, with errno set, if it cannot.
    bool replaceDestination();

   private:
    std::filesystem::path destination_;
    std::filesystem::path temporary_name_;
    int descriptor_ = -1;
    bool has_name_ = false;
  };

  /// For calls that set errno.
  void require(bool succeeded) const;
  void startWriteBack();

  std::string path_;
  Draft draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  std::size_t unsynced_bytes_ = 0;
  bool is_finished_ = false;
};

}  // namespace prefilter
