#pragma once

#include <cstddef>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "common/file_stream.h"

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

/// Holds data on disk, beside the output that it is meant for, until that can be written.
class Spool {
 public:
  explicit Spool(std::string output_path);

  void write(std::string_view text);
  void copyTo(OutputFile& output);

  template <typename Record>
  void writeRecord(const Record& record) {
    write({reinterpret_cast<const char*>(&record), sizeof record});
  }

  /// For a spool of nothing but such records.
  template <typename Record, typename Visit>
  void forEachRecord(Visit visit) {
    forEachBlock(sizeof(Record), [&](std::string_view block) {
      for (Record record{}; !block.empty(); block.remove_prefix(sizeof record)) {
        block.copy(reinterpret_cast<char*>(&record), sizeof record);
        visit(record);
      }
    });
  }

 private:
  void forEachBlock(std::size_t unit_bytes, const std::function<void(std::string_view)>& visit);

  std::string output_path_;
  FileStream stream_;
};

}  // namespace prefilter
