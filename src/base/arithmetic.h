#pragma once

#include <cstdint>
#include <type_traits>

#include "base/host_device.h"

namespace prefilter {

template <typename T>
PREFILTER_HOST_DEVICE constexpr T divideRoundingUp(T dividend, std::type_identity_t<T> divisor) {
  return dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
}

template <typename T>
PREFILTER_HOST_DEVICE constexpr T roundUp(T value, std::type_identity_t<T> multiple) {
  return divideRoundingUp(value, multiple) * multiple;
}

/// 0 of nothing.
constexpr double fractionOf(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace prefilter
