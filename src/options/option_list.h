// Options as plain data. The help, INI files, workflow systems and Python all show these.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace prefilter {

using Words = std::vector<std::string>;
using OptionValue =
    std::variant<bool, int, double, std::string, std::vector<int>, std::vector<double>, Words>;

/// Each element, as one would type it.
Words wordsOf(const OptionValue& value);
/// As a report shows it: "20", or "[b, y]".
std::string textOf(const OptionValue& value);
bool isList(const OptionValue& value);

struct Option {
  enum class Role { kValue, kInputFile, kOutputFile };

  std::string name;
  /// It also sets the type. A bool is a flag.
  OptionValue default_value;
  std::string description;
  std::optional<double> least{};
  std::optional<double> most{};
  /// For a file, the extensions of its formats.
  Words choices{};
  /// Those that an output has if its name says so. Workflow systems do not offer them, since TOPPAS
  /// names a file only after a single format.
  Words other_formats{};
  /// Whether other spellings than the choices are left for the settings to judge.
  bool takes_other_spellings = false;
  Role role = Role::kValue;
  bool is_required = false;
  bool is_advanced = false;

  /// What stands before the colon, or nothing.
  [[nodiscard]] std::string section() const;
};

/// Built with one statement for each option: add() it, then restrict it.
class OptionList {
 public:
  OptionList& add(std::string name, OptionValue default_value, std::string description);
  OptionList& addFlag(std::string name, std::string description) {
    return add(std::move(name), false, std::move(description));
  }
  OptionList& addInput(std::string name, Words formats, std::string description);
  OptionList& addOutput(std::string name, Words formats, std::string description);
  void section(const std::string& name, std::string description) {
    sections_[name] = std::move(description);
  }

  OptionList& atLeast(double least) { return with(&Option::least, least); }
  OptionList& between(double least, double most) {
    return atLeast(least).with(&Option::most, most);
  }
  template <typename Names>
  OptionList& oneOf(const Names& names) {
    return with(&Option::choices, Words(names.begin(), names.end()));
  }
  OptionList& orOtherSpellings() { return with(&Option::takes_other_spellings, true); }
  OptionList& orFormats(Words formats) { return with(&Option::other_formats, std::move(formats)); }
  OptionList& severalFiles() { return with(&Option::default_value, Words{}); }
  OptionList& required(bool is_required = true) { return with(&Option::is_required, is_required); }
  OptionList& advanced() { return with(&Option::is_advanced, true); }

  [[nodiscard]] const std::vector<Option>& options() const { return options_; }
  /// Their descriptions, by name.
  [[nodiscard]] const std::map<std::string, std::string>& sections() const { return sections_; }
  /// Null if there is none.
  [[nodiscard]] const Option* find(std::string_view name) const;
  /// Throws InvalidOption, with the nearest names.
  [[nodiscard]] const Option& at(std::string_view name) const;

 private:
  template <typename Field, typename Value>
  OptionList& with(Field Option::*field, Value value) {
    options_.back().*field = std::move(value);
    return *this;
  }

  std::vector<Option> options_;
  std::map<std::string, std::string> sections_;
};

}  // namespace prefilter
