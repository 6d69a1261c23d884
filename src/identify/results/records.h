// Fields as bytes, for what a search keeps on disk until its error rates are known.
#pragma once

#include <cstdint>
#include <cstring>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace prefilter {

/// Those that outputs need. The one list serves for writing and for reading.
template <typename Header, typename Visit>
void visitHeaderFields(Header& spectrum, Visit visit) {
  visit(spectrum.native_id, spectrum.scan, spectrum.title, spectrum.retention_time,
        spectrum.precursor_mz, spectrum.charges, spectrum.activation, spectrum.inverse_mobility,
        spectrum.drift_time, spectrum.faims_voltage, spectrum.precursor_number, spectrum.position);
}

template <typename Field>
concept IsList = std::ranges::range<Field> && !std::is_same_v<Field, std::string_view>;

template <typename Field>
void putField(std::string& bytes, const Field& field) {
  if constexpr (IsList<Field>) {
    putField(bytes, static_cast<std::uint32_t>(field.size()));
    const std::span raw = std::as_bytes(std::span(field));
    bytes.append(reinterpret_cast<const char*>(raw.data()), raw.size());
  } else {
    static_assert(std::is_trivially_copyable_v<Field>);
    bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
  }
}

template <typename Field>
void takeField(std::string_view& bytes, Field& field) {
  if constexpr (IsList<Field>) {
    std::uint32_t size = 0;
    takeField(bytes, size);
    field.resize(size);
    bytes.remove_prefix(
        bytes.copy(reinterpret_cast<char*>(field.data()), std::span(field).size_bytes()));
  } else {
    std::memcpy(static_cast<void*>(&field), bytes.data(), sizeof field);
    bytes.remove_prefix(sizeof field);
  }
}

}  // namespace prefilter
