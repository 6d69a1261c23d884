// XML before it is parsed: its encodings, and text search that comments cannot mislead.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/unicode.h"
#include "read/block_reader.h"

namespace prefilter {

/// By its first bytes, or else by its declaration, which stays as it is. Throws BadMzML.
std::string xmlAsUtf8(std::string_view document);

/// The text after a comment that does not end is left out too.
std::vector<std::string_view> outsideComments(std::string_view text);

/// Where the last `tag` outside a comment ends, or npos. None ends before `searched`.
std::size_t endOfLast(std::string_view tag, std::string_view text, std::size_t searched);

/// A BlockReader in whose text tags can be searched for: UTF-16 and UTF-32 come as UTF-8, and
/// without their declaration.
class XmlFile {
 public:
  XmlFile(const std::string& path, std::size_t block_bytes);

  void appendNext(std::string& text);
  void readAhead(std::size_t most_blocks) { blocks_.readAhead(most_blocks); }

  [[nodiscard]] const std::string& path() const { return blocks_.path(); }
  [[nodiscard]] double fractionRead() const { return blocks_.fractionRead(); }

 private:
  BlockReader blocks_;
  std::optional<WideTextDecoder> decoder_;
  /// What is left of the byte-order mark and the declaration, once they are decoded.
  std::size_t bytes_to_skip_ = 0;
};

}  // namespace prefilter
