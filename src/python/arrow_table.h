#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace prefilter {

/// Gathers rows as Arrow's columns, which Python then takes without a copy.
class ArrowTable {
 public:
  struct Column {
    std::string name;
    /// As Arrow's C data interface spells the type.
    const char* format = nullptr;
    std::int64_t length = 0;
    std::int64_t nulls = 0;
    std::vector<std::uint8_t> validity{};
    std::vector<std::int64_t> text_offsets{0};
    std::string bytes{};

    void add(std::string_view text) {
      addValidity(true);
      bytes += text;
      text_offsets.push_back(std::ssize(bytes));
    }
    template <typename Number>
    requires std::is_arithmetic_v<Number>
    void add(Number number) { add(std::optional(number)); }
    template <typename Number>
    void add(std::optional<Number> number) {
      addValidity(number.has_value());
      const Number stored = number.value_or(0);
      bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
    }

    void addValidity(bool is_valid) {
      if (length % 8 == 0) validity.push_back(0);
      if (is_valid) validity.back() |= static_cast<std::uint8_t>(1U << length % 8);
      nulls += is_valid ? 0 : 1;
      ++length;
    }
  };

  /// `table` is a HitTable or a LinkTable.
  template <typename Table>
  explicit ArrowTable(Table table) {
    table.forEachColumn([this](std::string_view name, const auto& value) {
      columns_->push_back({std::string(name), formatOf(value)});
    });
  }

  /// Returns what takes the cells of one more row, in order. It may be copied on the way.
  auto rowAdder() {
    next_column_ = columns_->data();
    return [this](std::string_view /*name*/, const auto& value) { next_column_++->add(value); };
  }

  /// The two capsules of Arrow's `__arrow_c_array__`. Needs the GIL.
  [[nodiscard]] nanobind::tuple capsules() const;

 private:
  static const char* formatOf(std::string_view /*text*/) { return "U"; }
  static const char* formatOf(int /*number*/) { return "i"; }
  static const char* formatOf(float /*number*/) { return "f"; }
  static const char* formatOf(double /*number*/) { return "g"; }
  template <typename Number>
  static const char* formatOf(std::optional<Number> /*number*/) {
    return formatOf(Number{});
  }

  std::shared_ptr<std::vector<Column>> columns_ = std::make_shared<std::vector<Column>>();
  Column* next_column_ = nullptr;
};

}  // namespace prefilter
