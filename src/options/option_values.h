#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "options/option_list.h"

namespace prefilter {

/// An option's name, and the words that follow it.
struct OptionWords {
  std::string name;
  Words words;
};

struct NextParameters;

/// A value for each option of a list. Each has its option's type, and is within its range.
class OptionValues {
 public:
  /// Starts with the defaults.
  explicit OptionValues(OptionList list);

  /// As the user chose it. Throws InvalidOption, naming the option.
  void set(std::string_view name, const Words& words);
  /// For what another choice implies. Does nothing if the user has chosen.
  void setUnlessGiven(std::string_view name, const Words& words);
  /// Takes what is meant for `tool` from the items of an INI file, which have their full paths as
  /// names. Such a file lists every option, so only a value other than the default counts as given.
  /// The items of options that are given already are not read.
  void setFromIni(const std::vector<OptionWords>& items, std::string_view tool, int instance,
                  const Warn& warn);

  [[nodiscard]] const OptionList& list() const { return list_; }
  [[nodiscard]] bool isGiven(std::string_view name) const { return given_.contains(name); }
  /// Given or not.
  [[nodiscard]] bool hasDefault(std::string_view name) const {
    return value(name) == list_.at(name).default_value;
  }
  /// Whether set() with these words would leave the value as it is.
  [[nodiscard]] bool holds(std::string_view name, const Words& words) const;
  [[nodiscard]] const OptionValue& value(std::string_view name) const {
    return values_.at(list_.at(name).name);
  }

  [[nodiscard]] bool flag(std::string_view name) const { return std::get<bool>(value(name)); }
  [[nodiscard]] int integer(std::string_view name) const { return std::get<int>(value(name)); }
  [[nodiscard]] std::size_t count(std::string_view name) const {
    return static_cast<std::size_t>(integer(name));
  }
  [[nodiscard]] double number(std::string_view name) const { return std::get<double>(value(name)); }
  [[nodiscard]] std::string text(std::string_view name) const {
    return std::get<std::string>(value(name));
  }
  /// In the user's order. None for a file that is not named.
  [[nodiscard]] Words paths(std::string_view name) const;
  // Sorted and each once, since neither the order of a list nor repeats may change the output.
  [[nodiscard]] Words texts(std::string_view name) const;
  [[nodiscard]] std::vector<int> integers(std::string_view name) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const;

  /// The file of -next_parameters, as it was when these values took it in. Null without one.
  std::shared_ptr<const NextParameters> next_parameters;

 private:
  void setFromIniItem(const Option& option, const Words& words);

  OptionList list_;
  std::map<std::string, OptionValue> values_;
  std::set<std::string, std::less<>> given_;
};

}  // namespace prefilter
