// Values as bytes, for what a run keeps in a Spool. A struct that is not trivially copyable lists
// its members in a static function `fields(self)`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "base/arithmetic.h"

namespace prefilter {

template <typename Field>
concept HasFields = requires(Field& field) {
  Field::fields(field);
};

template <typename Field>
concept IsSpan = std::is_same_v<Field, std::span<typename Field::element_type>>;

template <typename Field>
concept IsPlain = std::is_trivially_copyable_v<Field> && !HasFields<Field> && !IsSpan<Field>;

template <typename Field>
void putField(std::string& bytes, const Field& field) {
  if constexpr (IsPlain<Field>) {
    bytes.append(reinterpret_cast<const char*>(&field), sizeof field);
  } else if constexpr (HasFields<Field>) {
    std::apply([&](const auto&... parts) { (putField(bytes, parts), ...); }, Field::fields(field));
  } else {
    using Element = std::ranges::range_value_t<Field>;
    putField(bytes, static_cast<std::uint32_t>(field.size()));
    if constexpr (IsSpan<Field>) bytes.resize(roundUp(bytes.size(), alignof(Element)));
    if constexpr (IsPlain<Element>) {
      bytes.append(reinterpret_cast<const char*>(field.data()), field.size() * sizeof(Element));
    } else {
      for (const Element& element : field) putField(bytes, element);
    }
  }
}

/// Takes it off the front of `bytes`, into which a span then points.
template <typename Field>
void takeField(std::string_view& bytes, Field& field) {
  const auto take = [&](void* target, std::size_t size) {
    bytes.remove_prefix(bytes.copy(static_cast<char*>(target), size));
  };
  if constexpr (IsPlain<Field>) {
    take(&field, sizeof field);
  } else if constexpr (HasFields<Field>) {
    std::apply([&](auto&... parts) { (takeField(bytes, parts), ...); }, Field::fields(field));
  } else {
    using Element = std::ranges::range_value_t<Field>;
    std::uint32_t size = 0;
    takeField(bytes, size);
    if constexpr (IsSpan<Field>) {
      bytes.remove_prefix(-reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(Element));
      field = {reinterpret_cast<const Element*>(bytes.data()), size};
      bytes.remove_prefix(field.size_bytes());
    } else if constexpr (IsPlain<Element>) {
      field.resize(size);
      take(field.data(), size * sizeof(Element));
    } else {
      field.resize(size);
      for (Element& element : field) takeField(bytes, element);
    }
  }
}

}  // namespace prefilter
