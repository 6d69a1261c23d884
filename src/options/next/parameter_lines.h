// The form that Comet's and MSFragger's files share: "name = value  # comment".
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "options/next/stated_search.h"

namespace prefilter {

/// The parts of `text` between any of `separators`, without empty ones.
Words partsOf(std::string_view text, std::string_view separators = " \t");

/// The residues that a list such as "KR" names. "-" and "@" name none.
std::string residuesIn(std::string_view list);

/// A file whose values can be read and changed, while every other byte stays. Of a repeated name,
/// the last value counts. What cannot be read throws CorruptInput.
class ParameterLines {
 public:
  /// The lines from `table_heading` on are no parameters.
  ParameterLines(std::string path, std::string_view text, std::string_view table_heading = {});

  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  /// Each once, and sorted.
  [[nodiscard]] Words namesStartingWith(std::string_view start) const;
  /// Empty if there is none.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  [[nodiscard]] std::optional<int> integer(std::string_view name) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const;
  [[nodiscard]] std::optional<std::pair<int, int>> range(std::string_view name) const;
  /// For one word of the value of `name`.
  [[nodiscard]] double numberIn(std::string_view name, std::string_view word) const;
  [[nodiscard]] int integerIn(std::string_view name, std::string_view word) const;
  /// "name = value", for a message.
  [[nodiscard]] std::string setting(std::string_view name) const;
  [[noreturn]] void refuse(std::string_view name, std::string_view why) const;
  /// The words of each line after the heading.
  [[nodiscard]] std::vector<Words> table() const;

  /// Adds a line if there is none. Throws InvalidOption if a line cannot hold the value.
  void set(std::string_view name, const std::string& value);
  /// Unless the parameter is missing.
  void change(std::string_view name, const std::string& value);
  void appendToTable(const std::string& line);
  [[nodiscard]] std::string wholeText() const;

 private:
  /// Its four parts make up a line. One without a parameter has only `rest`.
  struct Line {
    std::string name{};
    std::string start{};
    std::string value{};
    std::string rest;
  };

  static Line split(std::string_view line);
  [[nodiscard]] const Line* find(std::string_view name) const;
  void insert(std::size_t index, std::string_view line);

  std::string path_;
  std::vector<Line> lines_;
  std::size_t table_start_ = 0;
};

/// From the lines such as "add_C_cysteine" and "add_Nterm_peptide".
void readFixedMasses(const ParameterLines& file, StatedSearch& search);

}  // namespace prefilter
