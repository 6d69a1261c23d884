#pragma once

#include <cstdio>
#include <memory>

namespace prefilter {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using FileStream = std::unique_ptr<std::FILE, CloseStream>;

}  // namespace prefilter
