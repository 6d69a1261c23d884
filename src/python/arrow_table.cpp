#include "python/arrow_table.h"

#include <cstring>
#include <span>

#include "python/bindings.h"

namespace prefilter {

void ArrowTable::addColumn(std::string_view name, Type type, std::size_t rows) {
  Column& column = columns_->emplace_back(Column{validUtf8(name), type});
  column.bytes.reserve(rows * type.bytes);
  if (type.bytes == 0) column.text_offsets.reserve(rows + 1);
}

void ArrowTable::addRows(std::string_view encoded) {
  for (; !encoded.empty(); ++rows_) {
    for (Column& column : *columns_) {
      CellSize size = 0;
      std::memcpy(&size, encoded.data(), sizeof size);
      column.bytes += encoded.substr(sizeof size, size);
      encoded.remove_prefix(sizeof size + size);
      if (column.type.bytes == 0) {
        column.text_offsets.push_back(std::ssize(column.bytes));
        continue;
      }
      if (rows_ % 8 == 0) column.validity.push_back(0);
      if (size > 0) {
        column.validity.back() |= static_cast<std::uint8_t>(1U << rows_ % 8);
      } else {
        column.bytes.append(column.type.bytes, 0);
        ++column.nulls;
      }
    }
  }
}

nanobind::object ArrowTable::recordBatch() const {
  const nb::module_ arrow = nb::module_::import_("pyarrow");
  const nb::capsule owner(new auto(columns_), [](void* columns) noexcept {
    delete static_cast<decltype(columns_)*>(columns);
  });
  const auto bufferOf = [&](const auto& values) {
    return arrow.attr("foreign_buffer")(reinterpret_cast<std::uintptr_t>(values.data()),
                                        std::span(values).size_bytes(), owner);
  };
  nb::list arrays;
  nb::list names;
  for (const Column& column : *columns_) {
    nb::list buffers;
    buffers.append(column.nulls > 0 ? bufferOf(column.validity) : nb::none());
    if (column.type.bytes == 0) buffers.append(bufferOf(column.text_offsets));
    buffers.append(bufferOf(column.bytes));
    const nb::object type = arrow.attr("type_for_alias")(column.type.name);
    arrays.append(arrow.attr("Array").attr("from_buffers")(type, rows_, buffers, column.nulls));
    names.append(column.name.c_str());
  }
  return arrow.attr("RecordBatch").attr("from_arrays")(arrays, names);
}

}  // namespace prefilter
