#pragma once

#include <cstdint>

namespace prefilter {

/// What the budget sets aside for the program itself and OpenMS's databases. A front end that has
/// loaded more raises it before any run.
std::uint64_t& programBytes();

}  // namespace prefilter
