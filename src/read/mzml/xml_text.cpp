#include "read/mzml/xml_text.h"

#include <algorithm>
#include <system_error>

#include "base/text.h"
#include "read/limits.h"
#include "read/mzml/mzml_terms.h"

namespace prefilter {
namespace {

/// Without a byte-order mark, the '<' that XML starts with tells the width.
std::optional<WideTextDecoder> wideDecoderOfXml(std::string_view start) {
  using std::string_view_literals::operator""sv;
  if (start.starts_with("<\0\0\0"sv)) return WideTextDecoder{"UTF-32LE", 4};
  if (start.starts_with("\0\0\0<"sv)) return WideTextDecoder{"UTF-32BE", 4};
  if (start.starts_with("<\0"sv)) return WideTextDecoder{"UTF-16LE", 2};
  if (start.starts_with("\0<"sv)) return WideTextDecoder{"UTF-16BE", 2};
  return WideTextDecoder::forStart(start);
}

std::size_t sizeOfUtf8Mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

/// Empty if the document does not start with one.
std::string_view xmlDeclarationOf(std::string_view document) {
  if (!document.starts_with("<?xml")) return {};
  return document.substr(0, document.find('>') + 1);
}

/// Of a document that is not wide, as iconv names it. Empty for UTF-8 and ASCII.
std::string declaredEncodingOf(std::string_view document) {
  std::string_view rest = xmlDeclarationOf(document);
  rest.remove_prefix(std::min(rest.find_first_of("\"'", rest.find("encoding")), rest.size()));
  if (rest.empty()) return "";
  const std::string_view name = rest.substr(1, rest.find(rest.front(), 1) - 1);
  if (containsIgnoringCase(name, "UTF") || containsIgnoringCase(name, "ASCII")) return "";
  // glibc's own Shift_JIS has no backslash and no tilde.
  if (equalIgnoringCase(name, "Shift_JIS")) return "CP932";
  return std::string(name.substr(0, kMostQuotedBytes));
}

}  // namespace

std::string xmlAsUtf8(std::string_view document) {
  std::string utf8;
  if (std::optional<WideTextDecoder> wide = wideDecoderOfXml(document)) {
    utf8 = wide->decode(document);
  } else if (const std::string encoding = declaredEncodingOf(document); !encoding.empty()) {
    try {
      utf8 = WideTextDecoder{encoding.c_str(), 1}.decode(document);
    } catch (const std::system_error&) {
      throw BadMzML(
          concat("its encoding '", validUtf8(encoding), "' is unknown; save it as UTF-8"));
    }
  } else {
    utf8 = validUtf8(document);
    if (utf8 != document) throw BadMzML("its XML is damaged or cut short (invalid UTF-8)");
  }
  return utf8.erase(0, sizeOfUtf8Mark(utf8));
}

std::vector<std::string_view> outsideComments(std::string_view text) {
  std::vector<std::string_view> stretches;
  std::size_t begin = 0;
  // mzML has hardly any '!', which makes it the fast thing to look for.
  for (std::size_t mark = text.find('!', 1); mark != std::string_view::npos;
       mark = text.find('!', mark + 1)) {
    if (text.substr(mark - 1, 4) != "<!--") continue;
    stretches.push_back(text.substr(begin, mark - 1 - begin));
    mark = text.find("-->", mark + 3);
    if (mark == std::string_view::npos) return stretches;
    begin = mark + 3;
  }
  stretches.push_back(text.substr(begin));
  return stretches;
}

std::size_t endOfLast(std::string_view tag, std::string_view text, std::size_t searched) {
  if (text.find(tag, searched - std::min(searched, tag.size())) == std::string_view::npos)
    return std::string_view::npos;
  for (auto stretches = outsideComments(text); !stretches.empty(); stretches.pop_back()) {
    const std::string_view stretch = stretches.back();
    if (const std::size_t found = stretch.rfind(tag); found != std::string_view::npos) {
      return static_cast<std::size_t>(stretch.begin() - text.begin()) + found + tag.size();
    }
  }
  return std::string_view::npos;
}

XmlFile::XmlFile(const std::string& path, std::size_t block_bytes) : blocks_(path, block_bytes) {
  std::string start(1024, '\0');
  start.resize(InputFile(path).read(start));
  decoder_ = wideDecoderOfXml(start);
  if (!decoder_) return;
  start = WideTextDecoder(*decoder_).decode(start);
  const std::size_t mark = sizeOfUtf8Mark(start);
  bytes_to_skip_ = mark + xmlDeclarationOf(std::string_view(start).substr(mark)).size();
}

void XmlFile::appendNext(std::string& text) {
  if (!decoder_) {
    blocks_.appendNext(text);
    return;
  }
  for (const std::size_t size = text.size(); text.size() == size;) {
    std::string block;
    blocks_.appendNext(block);
    if (block.empty()) return;
    block = decoder_->decode(block);
    const std::size_t skipped = std::min(bytes_to_skip_, block.size());
    bytes_to_skip_ -= skipped;
    text.append(block, skipped);
  }
}

}  // namespace prefilter
