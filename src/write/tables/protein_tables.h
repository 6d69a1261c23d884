// The peptides and the protein groups of all inputs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "write/results.h"

namespace prefilter {

/// It refers to the search that it was made from.
struct FoundTable {
  using Value = std::variant<std::string_view, int, std::optional<float>>;
  /// The row lasts as long as the call.
  using TakeRow = std::function<void(std::span<const Value> row)>;

  /// Calls `visit(name, value)` for each column, with a value that only shows its type.
  void forEachColumn(auto visit) const {
    for (const auto& column : columns)
      std::visit([&](const auto& value) { visit(column.first, value); }, column.second);
  }

  std::vector<std::pair<std::string, Value>> columns;
  std::function<void(const TakeRow&)> for_each_row;
};

FoundTable peptideTable(const Finished& search, const FoundProteins& found);
FoundTable proteinTable(const Finished& search, const FoundProteins& found);

/// The search must have its proteins.
void writePeptideTable(const FinishedSearch& search, OutputFile& file);
void writeProteinTable(const FinishedSearch& search, OutputFile& file);

}  // namespace prefilter
