// Users' text in an output, where it has to stay text. Both types go into append() and concat().
#pragma once

#include <string>
#include <string_view>

namespace prefilter {

/// Text for an XML attribute or HTML.
struct Markup {
  std::string_view text;
};

/// Text for a cell of a tab-separated table. It cannot leave its cell or become a formula.
struct Cell {
  std::string_view text;
};

void appendOne(std::string& out, Markup markup);
void appendOne(std::string& out, Cell cell);

}  // namespace prefilter
