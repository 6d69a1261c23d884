#include "io/escaping.h"

#include <QString>
#include <algorithm>
#include <utility>

#include "base/text.h"

namespace prefilter {
namespace {

/// Replaces what XML cannot hold, and what makes readers of tables stop: bytes that are not UTF-8,
/// the two code points that are no characters, and controls other than tabs and line breaks.
std::string withOnlyCharacters(std::string_view text) {
  QString characters = QString::fromUtf8(text.data(), static_cast<int>(text.size()));
  for (QChar& character : characters) {
    const char16_t c = character.unicode();
    if (c >= 0xFFFE || (c < ' ' && c != '\t' && c != '\n' && c != '\r')) {
      character = QChar::ReplacementCharacter;
    }
  }
  return characters.toStdString();
}

template <typename Visit>
void forEachByteOfCleaned(std::string_view text, Visit visit) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    std::ranges::for_each(text, visit);
  } else {
    std::ranges::for_each(withOnlyCharacters(text), visit);
  }
}

}  // namespace

void appendOne(std::string& out, Markup markup) {
  forEachByteOfCleaned(markup.text, [&](char c) {
    switch (c) {
      case '&':
        out += "&amp;";
        break;
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '"':
        out += "&quot;";
        break;
      // A parser would turn these into spaces within an attribute.
      case '\t':
      case '\n':
      case '\r':
        append(out, "&#", int{c}, ';');
        break;
      default:
        out += c;
    }
  });
}

void appendOne(std::string& out, Cell cell) {
  bool is_first = true;
  forEachByteOfCleaned(cell.text, [&](char c) {
    // A spreadsheet would start a formula at these, or read on to a closing quote.
    if (std::exchange(is_first, false) && std::string_view("=+-@\"").find(c) != std::string::npos) {
      out += '\'';
    }
    switch (c) {
      case '\t':
        out += "\\t";
        break;
      case '\n':
        out += "\\n";
        break;
      case '\r':
        out += "\\r";
        break;
      default:
        out += c;
    }
  });
}

}  // namespace prefilter
