#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace prefilter {

/// A buffered file that is written on behalf of an output. Throws CannotWrite, naming that output.
class FileStream {
 public:
  /// Takes over `descriptor`, which is negative if the call that was to give it failed.
  FileStream(int descriptor, const char* mode, std::string output_path);

  [[nodiscard]] std::FILE* get() const { return stream_.get(); }
  void write(std::string_view text) const;
  void close();
  /// For calls that set errno.
  void require(bool succeeded) const;

 private:
  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };

  std::string output_path_;
  std::unique_ptr<std::FILE, Close> stream_;
};

/// Holds data on disk, beside the output that it is meant for, until that can be written.
class Spool {
 public:
  explicit Spool(const std::string& output_path);

  void write(std::string_view text) const { stream_.write(text); }
  /// Reads back the bytes from `begin` up to `end`, in blocks of a mebibyte.
  void forEachBlock(std::uint64_t begin, std::uint64_t end,
                    const std::function<void(std::string_view)>& visit) const;

  /// Fills `bytes` with what was written from `begin` on. Several threads may call it at once.
  void read(std::uint64_t begin, std::span<char> bytes) const;

  template <typename Record>
  void writeRecord(const Record& record) const {
    write({reinterpret_cast<const char*>(&record), sizeof record});
  }

  /// For a spool of nothing but such records.
  template <typename Record, typename Visit>
  void forEachRecord(Visit visit) const {
    static_assert(kBlockBytes % sizeof(Record) == 0);
    forEachBlock(0, std::numeric_limits<std::uint64_t>::max(), [&](std::string_view block) {
      for (Record record{}; !block.empty(); block.remove_prefix(sizeof record)) {
        block.copy(reinterpret_cast<char*>(&record), sizeof record);
        visit(record);
      }
    });
  }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{1} << 20;

  FileStream stream_;
};

}  // namespace prefilter
