#pragma once

#include <string>
#include <string_view>

namespace prefilter {

inline std::string percentEncoded(char c) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  const auto byte = static_cast<unsigned char>(c);
  return {'%', kDigits[byte / 16], kDigits[byte % 16]};
}

/// Users' text as one item of a list, such as an accession in a cell. It goes into append().
///
/// Readers of such lists know no quotes, so the separator is percent-encoded: A;B becomes A%3BB.
struct ListItem {
  std::string_view text;
  char separator = ';';
};

inline void appendOne(std::string& out, ListItem item) {
  std::string_view rest = item.text;
  for (std::size_t end = rest.find(item.separator); end != std::string_view::npos;
       end = rest.find(item.separator)) {
    out.append(rest.substr(0, end)).append(percentEncoded(item.separator));
    rest.remove_prefix(end + 1);
  }
  out += rest;
}

}  // namespace prefilter
