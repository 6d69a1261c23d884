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

/// Of a HitTable or a LinkTable.
template <typename Table>
std::string headerOf(const Table& table) {
  std::string header;
  table.forEachColumn([&](std::string_view name, const auto&) { appendCell(header, name); });
  endRow(header);
  return header;
}

template <typename Table, typename Row>
void appendRow(std::string& text, Table& table, const Row& row, std::size_t match) {
  table.forEachCell(row, match,
                    [&](std::string_view, const auto& value) { appendCell(text, value); });
  endRow(text);
}

}  // namespace prefilter
