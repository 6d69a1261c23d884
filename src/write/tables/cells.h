#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/text.h"
#include "write/escaping.h"

namespace prefilter {

/// Appends a cell of a tab-separated table, and a tab. Text is escaped, and no value is no text.
template <typename Value>
void appendCell(std::string& text, const Value& value) {
  if constexpr (std::is_convertible_v<Value, std::string_view>) {
    append(text, Cell{value});
  } else if constexpr (std::is_arithmetic_v<Value>) {
    append(text, value);
  } else if (value) {
    append(text, *value);
  }
  text += '\t';
}

template <typename... Values>
void appendCells(std::string& text, const Values&... values) {
  (appendCell(text, values), ...);
}

/// Follows a row's last cell.
inline void endRow(std::string& text) { text.back() = '\n'; }

}  // namespace prefilter
