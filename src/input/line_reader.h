#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "input/input_file.h"

class QTextDecoder;
class QTextEncoder;

namespace prefilter {

/// Reads a text file line by line, whatever its line ends. It is UTF-8 unless a byte-order mark
/// says otherwise. Throws CorruptInput.
class LineReader {
 public:
  explicit LineReader(std::string path);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  /// The next line, trimmed and in UTF-8. It is valid until the next call.
  std::optional<std::string_view> next();

  [[nodiscard]] std::size_t linesRead() const { return lines_read_; }
  [[nodiscard]] const InputFile& file() const { return file_; }

 private:
  /// Appends to `text_`. Returns false at the end of the file.
  bool readMore();

  InputFile file_;
  /// Both keep a character that two blocks share.
  std::unique_ptr<QTextDecoder> decoder_;
  std::unique_ptr<QTextEncoder> encoder_;
  /// Every line end in it is a '\n'.
  std::string text_;
  std::size_t position_ = 0;
  bool ended_with_return_ = false;
  std::size_t lines_read_ = 0;
};

}  // namespace prefilter
