#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/spool.h"

class QSaveFile;

namespace prefilter {

/// A file that appears whole or not at all: until commit(), whatever is at its path stays.
/// Throws CannotWrite.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void commit();

 private:
  std::string path_;
  std::unique_ptr<QSaveFile> file_;
  /// Writes to the same file. Qt would report a disk that fills up as an unknown error.
  FileStream stream_;
  std::size_t unsynced_bytes_ = 0;
};

}  // namespace prefilter
