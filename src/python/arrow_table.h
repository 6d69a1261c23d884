#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/unicode.h"

namespace prefilter {

/// Gathers rows as Arrow's columns, which Python then takes without a copy. Any number of threads
/// may encode rows, which is most of the work, and one at a time adds them.
class ArrowTable {
 public:
  /// `table` is a HitTable, a LinkTable or a FoundTable. Room is made for `rows`.
  template <typename Table>
  ArrowTable(Table& table, std::size_t rows) {
    table.forEachColumn(
        [&](std::string_view name, const auto& value) { addColumn(name, typeOf(value), rows); });
  }

  /// Returns what takes the cells of rows in order, and appends them to `bytes` for addRows().
  static auto encoder(std::string& bytes) {
    return [&bytes](std::string_view /*name*/, const auto& value) { encode(value, bytes); };
  }
  void addRows(std::string_view encoded);

  /// A pyarrow.RecordBatch that shares the columns. Needs the GIL.
  [[nodiscard]] nanobind::object recordBatch() const;

 private:
  struct Type {
    /// As pyarrow spells it.
    const char* name = nullptr;
    /// Of a number. 0 for text.
    std::size_t bytes = 0;
  };

  struct Column {
    std::string name;
    Type type;
    std::int64_t nulls = 0;
    std::vector<std::uint8_t> validity{};
    std::vector<std::int64_t> text_offsets{0};
    std::string bytes{};
  };

  static Type typeOf(std::string_view /*text*/) { return {"large_string", 0}; }
  static Type typeOf(int number) { return {"int32", sizeof number}; }
  static Type typeOf(float number) { return {"float32", sizeof number}; }
  static Type typeOf(double number) { return {"float64", sizeof number}; }
  template <typename Number>
  static Type typeOf(std::optional<Number> /*number*/) {
    return typeOf(Number{});
  }

  /// A cell is the number of its bytes, and then those. A number without bytes is null.
  using CellSize = std::uint32_t;
  static void encodeCell(std::string_view cell, std::string& bytes) {
    const auto size = static_cast<CellSize>(cell.size());
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size).append(cell);
  }
  /// Arrow's text must be UTF-8.
  static void encode(std::string_view text, std::string& bytes) {
    isAscii(text) ? encodeCell(text, bytes) : encodeCell(validUtf8(text), bytes);
  }
  template <typename Number>
  requires std::is_arithmetic_v<Number>
  static void encode(Number number, std::string& bytes) {
    encodeCell({reinterpret_cast<const char*>(&number), sizeof number}, bytes);
  }
  template <typename Number>
  static void encode(std::optional<Number> number, std::string& bytes) {
    number ? encode(*number, bytes) : encodeCell({}, bytes);
  }

  void addColumn(std::string_view name, Type type, std::size_t rows);

  std::shared_ptr<std::vector<Column>> columns_ = std::make_shared<std::vector<Column>>();
  std::int64_t rows_ = 0;
};

}  // namespace prefilter
