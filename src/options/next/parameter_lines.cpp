#include "options/next/parameter_lines.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <span>

#include "base/errors.h"
#include "base/text.h"
#include "options/nearest_names.h"

namespace prefilter {

Words partsOf(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, begin);
    parts.emplace_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return parts;
}

std::string residuesIn(std::string_view list) {
  std::string residues;
  std::ranges::copy_if(list, std::back_inserter(residues),
                       [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  return residues;
}

ParameterLines::ParameterLines(std::string path, std::string_view text,
                               std::string_view table_heading)
    : path_(std::move(path)) {
  bool is_in_table = false;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    is_in_table = is_in_table || (!table_heading.empty() && line.starts_with(table_heading));
    lines_.push_back(is_in_table ? Line{.rest = std::string(line)} : split(line));
    if (!is_in_table) table_start_ = lines_.size();
  }
}

ParameterLines::Line ParameterLines::split(std::string_view line) {
  const std::string_view code = line.substr(0, line.find_first_of("#\r\n"));
  const std::size_t equals = code.find('=');
  if (equals == std::string_view::npos) return {.rest = std::string(line)};
  const std::string_view value = trimmed(code.substr(equals + 1));
  const std::size_t begin = value.empty() ? equals + 1 : code.find(value, equals + 1);
  return {std::string(trimmed(code.substr(0, equals))), std::string(line.substr(0, begin)),
          std::string(value), std::string(line.substr(begin + value.size()))};
}

const ParameterLines::Line* ParameterLines::find(std::string_view name) const {
  const auto last = std::ranges::find(lines_.rbegin(), lines_.rend(), name, &Line::name);
  return last == lines_.rend() ? nullptr : &*last;
}

Words ParameterLines::namesStartingWith(std::string_view start) const {
  std::set<std::string> names;
  for (const Line& line : lines_) {
    if (line.name.starts_with(start)) names.insert(line.name);
  }
  return {names.begin(), names.end()};
}

std::string ParameterLines::text(std::string_view name) const {
  const Line* const line = find(name);
  return line != nullptr ? line->value : "";
}

double ParameterLines::numberIn(std::string_view name, std::string_view word) const {
  const std::optional<double> read = toNumber(word);
  if (!read || !std::isfinite(*read))
    refuse(name, concat(inQuotes(word), " is not ", kSpellingOf<double>));
  return *read;
}

int ParameterLines::integerIn(std::string_view name, std::string_view word) const {
  constexpr double kLargest = 1e6;
  const double read = numberIn(name, word);
  if (read != std::round(read)) refuse(name, concat(inQuotes(word), " is not ", kSpellingOf<int>));
  return static_cast<int>(std::clamp(read, -kLargest, kLargest));
}

std::optional<double> ParameterLines::number(std::string_view name) const {
  const Words words = partsOf(text(name));
  return words.empty() ? std::nullopt : std::optional(numberIn(name, words.front()));
}

std::optional<int> ParameterLines::integer(std::string_view name) const {
  const Words words = partsOf(text(name));
  return words.empty() ? std::nullopt : std::optional(integerIn(name, words.front()));
}

std::vector<double> ParameterLines::numbers(std::string_view name) const {
  std::vector<double> all;
  std::ranges::transform(partsOf(text(name), " \t/"), std::back_inserter(all),
                         [&](const std::string& word) { return numberIn(name, word); });
  return all;
}

std::optional<std::pair<int, int>> ParameterLines::range(std::string_view name) const {
  const Words words = partsOf(text(name));
  if (words.empty()) return std::nullopt;
  if (words.size() != 2) refuse(name, "it needs two numbers");
  return std::pair(integerIn(name, words[0]), integerIn(name, words[1]));
}

std::string ParameterLines::setting(std::string_view name) const {
  return inQuotes(concat(name, " = ", text(name)));
}

void ParameterLines::refuse(std::string_view name, std::string_view why) const {
  const Line* const line = find(name);
  if (line == nullptr) throw CorruptInput(path_, concat(name, ": ", why));
  throw CorruptInput(path_,
                     concat("line ", line - lines_.data() + 1, ", ", setting(name), ": ", why));
}

std::vector<Words> ParameterLines::table() const {
  std::vector<Words> rows;
  for (std::size_t i = table_start_ + 1; i < lines_.size(); ++i)
    rows.push_back(partsOf(lines_[i].rest, " \t\r\n"));
  return rows;
}

void ParameterLines::set(std::string_view name, const std::string& value) {
  if (value.find_first_of("#\r\n") != std::string::npos || trimmed(value) != value) {
    throw InvalidOption(concat("-out_parameters cannot have ", inQuotes(value), " as its ", name,
                               ", since a value ends at '#' and loses the blanks at its ends"));
  }
  if (!has(name)) insert(table_start_++, concat(name, " = ", value));
  for (Line& line : lines_) {
    if (line.name != name || line.value == value) continue;
    if (line.value.empty()) line.start += ' ';
    line.value = value;
  }
}

void ParameterLines::change(std::string_view name, const std::string& value) {
  if (has(name)) set(name, value);
}

void ParameterLines::appendToTable(const std::string& line) { insert(lines_.size(), line); }

void ParameterLines::insert(std::size_t index, std::string_view line) {
  const std::string_view end = lines_.front().rest.ends_with("\r\n") ? "\r\n" : "\n";
  if (index > 0 && !lines_[index - 1].rest.ends_with('\n')) lines_[index - 1].rest += end;
  lines_.insert(lines_.begin() + static_cast<std::ptrdiff_t>(index), split(concat(line, end)));
}

std::string ParameterLines::wholeText() const {
  return joined(lines_, "",
                [](const Line& line) { return concat(line.start, line.value, line.rest); });
}

void readFixedMasses(const ParameterLines& file, StatedSearch& search) {
  for (const char end : {'N', 'C'}) {
    const std::string name = concat("add_", end, "term_");
    const double of_peptide = file.number(name + "peptide").value_or(0);
    search.add(search.fixed, {of_peptide, concat(end, "-term")}, name);
    // The engines add the two, while the tool takes only the narrower one.
    if (const double more = file.number(name + "protein").value_or(0); more != 0)
      search.add(search.fixed, {of_peptide + more, concat("Protein ", end, "-term")}, name);
  }
  for (char residue = 'A'; residue <= 'Z'; ++residue) {
    for (const std::string& name : file.namesStartingWith(concat("add_", residue, '_'))) {
      const double daltons = file.number(name).value_or(0);
      if (daltons != 0 && name.ends_with("_user_amino_acid")) {
        search.unfollowed.push_back(file.setting(name) + " (left out)");
      } else {
        search.add(search.fixed, {daltons, "", residue}, file.setting(name));
      }
    }
  }
}

}  // namespace prefilter
