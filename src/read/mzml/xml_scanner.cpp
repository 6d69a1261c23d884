#include "read/mzml/xml_scanner.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"
#include "read/limits.h"
#include "read/mzml/mzml_terms.h"
#include "read/mzml/xml_text.h"

namespace prefilter {
namespace {

using WideView = std::u16string_view;

[[noreturn]] void failAsBadXml(std::string_view cause) {
  throw BadMzML(concat("its XML is damaged or cut short (", cause, ')'));
}

std::string quotedWide(WideView text) {
  return concat('\'', toUtf8(text.substr(0, kMostQuotedBytes)), '\'');
}

constexpr bool isXmlSpace(char32_t c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

constexpr bool isNameUnit(char16_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= ':') || c == '_' ||
         c == '-' || c == '.' || c >= 0xB7;
}

/// Returns the end of what it wrote.
char16_t* writeUtf16(char32_t c, char16_t* out) {
  if ((c < ' ' && !isXmlSpace(c)) || (c >= 0xD800 && c < 0xE000) || c == 0xFFFE || c == 0xFFFF ||
      c > 0x10FFFF)
    failAsBadXml("invalid character");
  if (c > 0xFFFF) *out++ = static_cast<char16_t>(0xD7C0 + (c >> 10));
  *out++ = static_cast<char16_t>(c > 0xFFFF ? 0xDC00 + (c & 0x3FF) : c);
  return out;
}

std::u16string xmlAsUtf16(std::string_view document) {
  // Converters on Windows write this mark before plain ASCII.
  const std::string_view text = document.substr(document.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  // With no early exit, the loop is vectorised.
  unsigned char is_unusual = 0;
  for (const char c : text)
    is_unusual |= static_cast<signed char>(c) < ' ' && c != '\n' && c != '\t' && c != '\r' ? 1 : 0;
  if (is_unusual == 0) return {text.begin(), text.end()};

  std::string utf8 = xmlAsUtf8(document);
  // Some programs pad a file with zeros.
  utf8.resize(utf8.find_last_not_of(std::string_view("\0 \t\r\n", 5)) + 1);
  std::u16string wide(utf8.size(), 0);
  char16_t* out = wide.data();
  for (std::string_view rest = utf8; !rest.empty();) out = writeUtf16(takeCharacter(rest), out);
  wide.resize(out - wide.data());
  return wide;
}

/// What stands between '&' and ';'.
char32_t characterOfEntity(WideView name) {
  constexpr auto kEntities = std::to_array<std::pair<WideView, char>>(
      {{u"lt", '<'}, {u"gt", '>'}, {u"amp", '&'}, {u"quot", '"'}, {u"apos", '\''}});
  for (const auto& [known, character] : kEntities) {
    if (name == known) return character;
  }
  if (!name.starts_with(u'#')) failAsBadXml(concat("entity ", quotedWide(name), " not found"));
  const bool is_hexadecimal = name.starts_with(u"#x");
  const std::string digits = toUtf8(name.substr(is_hexadecimal ? 2 : 1));
  std::uint32_t code = 0;
  const char* const end = digits.data() + digits.size();
  return std::from_chars(digits.data(), end, code, is_hexadecimal ? 16 : 10).ptr == end ? code : 0;
}

/// Texts are unescaped where they stand, since none grows by that.
class XmlScanner {
 public:
  XmlScanner(std::string_view document, XmlListener& listener)
      : text_(xmlAsUtf16(document)), listener_(listener) {}

  void scan() {
    readAll();
    if (!has_root_) failAsBadXml("it has no element");
    if (!open_.empty()) failAsBadXml(concat("input ended within ", quotedWide(open_.back())));
  }

  void scanPart() {
    open_ = {kElementsAround};
    has_root_ = true;
    readAll();
  }

 private:
  /// Stands for those that were open before a part. No element has an empty name.
  static constexpr WideView kElementsAround{};

  void readAll() {
    for (readText(); take(u"<"); readText()) {
      if (take(u"/")) {
        readEndTag();
      } else if (take(u"?")) {
        takeThrough(u"?>");
      } else if (take(u"!--")) {
        takeThrough(u"-->");
      } else if (!open_.empty() && take(u"![CDATA[")) {
        listener_.characters(takeThrough(u"]]>"));
      } else if (!has_root_ && take(u"!DOCTYPE")) {
        if (takeThrough(u">").find(u'[') != WideView::npos) skipDeclarations();
      } else {
        readStartTag();
      }
    }
  }

  bool take(WideView start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  void expect(WideView start) {
    if (!take(start)) failAsBadXml(concat("expected ", quotedWide(start)));
  }

  template <typename Belongs>
  WideView takeWhile(Belongs belongs) {
    const WideView taken(rest_.begin(), std::ranges::find_if_not(rest_, belongs));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool takeSpaces() {
    return !takeWhile([](char16_t c) { return isXmlSpace(c); }).empty();
  }

  /// Returns what stood before `end`.
  WideView takeThrough(WideView end) {
    const WideView before = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(before.size());
    expect(end);
    return before;
  }

  WideView takeName() {
    const WideView name = takeWhile([](char16_t c) { return isNameUnit(c); });
    if (name.empty()) failAsBadXml("expected a name");
    return name;
  }

  void skipDeclarations() {
    // The list may have ended with the first declaration.
    if (WideView(text_).substr(0, text_.size() - rest_.size()).ends_with(u"]>")) return;
    takeThrough(u"]");
    takeThrough(u">");
  }

  char16_t* writable(WideView part) { return &text_[part.data() - text_.data()]; }

  /// In an attribute, each line end and tab becomes a blank.
  WideView unescaped(WideView raw, bool is_attribute) {
    char16_t* const begin = writable(raw);
    char16_t* out = begin;
    for (std::size_t i = 0; i < raw.size(); ++i) {
      if (const char16_t c = raw[i]; c == '&') {
        const std::size_t end = raw.find(u';', i);
        if (end == WideView::npos) failAsBadXml("an entity does not end");
        out = writeUtf16(characterOfEntity(raw.substr(i + 1, end - i - 1)), out);
        i = end;
      } else if (c != '\r' || !raw.substr(i + 1).starts_with(u'\n')) {
        *out++ = is_attribute && c < ' ' ? u' ' : c;
      }
    }
    return {begin, out};
  }

  void readText() {
    if (open_.empty()) {
      takeSpaces();
      if (!rest_.empty() && rest_.front() != '<') failAsBadXml("text stands outside the root");
    } else if (const WideView raw = takeWhile([](char16_t c) { return c != '<'; }); !raw.empty()) {
      listener_.characters(unescaped(raw, /*is_attribute=*/false));
    }
  }

  void readAttribute() {
    if (attributes_.size() == kMostAttributes)
      throw BadMzML(concat("an XML tag passes the limit of ", kMostAttributes, " attributes"));
    const WideView name = takeName();
    if (valueOf(attributes_, name) != nullptr)
      failAsBadXml(concat("attribute ", quotedWide(name), " is given twice"));
    takeSpaces();
    expect(u"=");
    takeSpaces();
    const WideView quote = rest_.starts_with(u'\'') ? u"'" : u"\"";
    expect(quote);
    const WideView raw = takeWhile([end = quote[0]](char16_t c) { return c != end && c != '<'; });
    expect(quote);
    const WideView value = unescaped(raw, /*is_attribute=*/true);
    writable(value)[value.size()] = 0;
    attributes_.push_back({name, writable(value)});
  }

  void readStartTag() {
    if (std::exchange(has_root_, true) && open_.empty()) failAsBadXml("it has a second root");
    const WideView name = takeName();
    attributes_.clear();
    while (takeSpaces() && !rest_.empty() && isNameUnit(rest_.front())) readAttribute();
    const bool is_empty = take(u"/");
    expect(u">");
    listener_.startElement(name, attributes_);
    is_empty ? listener_.endElement() : open_.push_back(name);
  }

  void readEndTag() {
    const WideView name = takeName();
    if (open_.empty() || (name != open_.back() && open_.back() != kElementsAround))
      failAsBadXml(concat("the end tag ", quotedWide(name), " is out of place"));
    takeSpaces();
    expect(u">");
    if (open_.back() == kElementsAround) return;
    open_.pop_back();
    listener_.endElement();
  }

  std::u16string text_;
  WideView rest_ = text_;
  XmlListener& listener_;
  std::vector<WideView> open_;
  std::vector<XmlAttribute> attributes_;
  bool has_root_ = false;
};

}  // namespace

void scanXml(std::string_view document, XmlListener& listener) {
  XmlScanner(document, listener).scan();
}

void scanXmlPart(std::string_view part, XmlListener& listener) {
  XmlScanner(part, listener).scanPart();
}

}  // namespace prefilter
