#include "options/option_values.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/text.h"
#include "options/nearest_names.h"

namespace prefilter {
namespace {

constexpr std::size_t kMostChoicesToList = 12;

[[noreturn]] void refuse(const Option& option, std::string_view word, std::string_view why) {
  throw InvalidOption(concat('-', option.name, " cannot be ", inQuotes(word), why));
}

void parseWord(const Option& option, const std::string& word, bool& flag) {
  if (word != "true" && word != "false") refuse(option, word, ": it is a flag");
  flag = word == "true";
}

void parseWord(const Option& option, const std::string& word, std::string& text) {
  const Words& choices = option.choices;
  if (option.role == Option::Role::kValue && !choices.empty() && !option.takes_other_spellings &&
      std::ranges::find(choices, word) == choices.end()) {
    const Words offered =
        choices.size() <= kMostChoicesToList ? choices : nearestNames(word, choices);
    refuse(option, word,
           offered.empty() ? concat("; '--help ", option.name, "' lists the choices")
                           : suggesting(offered));
  }
  text = word;
  // The shell completes the name of a folder, such as run.d, with a slash.
  if (option.role == Option::Role::kInputFile ||
      (option.role == Option::Role::kOutputFile && containsIgnoringCase(word, ".idparquet/"))) {
    while (text.size() > 1 && text.ends_with('/')) text.pop_back();
  }
}

template <typename Number>
void parseWord(const Option& option, const std::string& word, Number& number) {
  const auto plain = [](double bound) {
    return bound == std::round(bound) ? withDecimals(bound, 0) : concat(bound);
  };
  std::string needed = concat(": it needs ", kSpellingOf<Number>);
  if (option.least) append(needed, ", from ", plain(*option.least));
  if (option.most) append(needed, " to ", plain(*option.most));

  const std::optional<Number> read = toNumber<Number>(trimmed(word));
  if (!read || !std::isfinite(*read) || *read < option.least.value_or(*read) ||
      *read > option.most.value_or(*read)) {
    refuse(option, word, needed);
  }
  number = *read;
}

template <typename Value>
void parseWords(const Option& option, const Words& words, Value& value) {
  if (words.size() > 1) {
    throw InvalidOption(concat('-', option.name, " takes one value, but ", inQuotes(words[1]),
                               " follows ", inQuotes(words[0]),
                               "; a value with blanks needs quotes"));
  }
  parseWord(option, words.empty() ? "" : words.front(), value);
}

template <typename Value>
void parseWords(const Option& option, const Words& words, std::vector<Value>& values) {
  values.clear();
  for (const std::string& word : words) parseWord(option, word, values.emplace_back());
}

OptionValue parsed(const Option& option, const Words& words) {
  OptionValue value = option.default_value;
  std::visit([&](auto& held) { parseWords(option, words, held); }, value);
  return value;
}

template <typename Value>
std::vector<Value> asSet(const OptionValue& list) {
  const auto& values = std::get<std::vector<Value>>(list);
  const std::set<Value> distinct(values.begin(), values.end());
  return {distinct.begin(), distinct.end()};
}

/// As in OpenMS, an INI file may leave out the section of a name that only one option ends in.
const Option* optionOfIniItem(const OptionList& list, std::string_view name) {
  if (const Option* const option = list.find(name)) return option;
  const auto endsAlike = [leaf = concat(':', name.substr(name.rfind(':') + 1))](
                             const Option& option) { return option.name.ends_with(leaf); };
  if (std::ranges::count_if(list.options(), endsAlike) != 1) return nullptr;
  return &*std::ranges::find_if(list.options(), endsAlike);
}

}  // namespace

OptionValues::OptionValues(OptionList list) : list_(std::move(list)) {
  for (const Option& option : list_.options()) values_[option.name] = option.default_value;
}

void OptionValues::set(std::string_view name, const Words& words) {
  const Option& option = list_.at(name);
  values_[option.name] = parsed(option, words);
  given_.insert(option.name);
}

void OptionValues::setUnlessGiven(std::string_view name, const Words& words) {
  const Option& option = list_.at(name);
  if (!isGiven(name)) values_[option.name] = parsed(option, words);
}

bool OptionValues::holds(std::string_view name, const Words& words) const {
  return value(name) == parsed(list_.at(name), words);
}

void OptionValues::setFromIniItem(const Option& option, const Words& words) {
  // An option that now takes several files had an empty name for none.
  const bool is_unset = isList(option.default_value) && words == Words{""};
  set(option.name, is_unset ? Words{} : words);
  if (hasDefault(option.name)) given_.erase(option.name);
}

void OptionValues::setFromIni(const std::vector<OptionWords>& items, std::string_view tool,
                              int instance, const Warn& warn) {
  const std::string own = concat(tool, ':', instance, ':');
  std::set<std::string, std::less<>> settled = given_;
  // The first value stands. This is the order in which TOPPBase lets sections override each other.
  for (const std::string& section : {concat("common:", tool, ':'), own, concat("common:")}) {
    for (const auto& [path, words] : items) {
      if (!path.starts_with(section)) continue;
      const std::string name = path.substr(section.size());
      // TOPPBase's item for the tools that come in several types.
      if (name == "type" && words == Words{""}) continue;
      // What is common to all tools may be meant for another.
      const bool is_for_all = section == "common:";
      const Option* const found = is_for_all && name.find(':') != std::string::npos
                                      ? list_.find(name)
                                      : optionOfIniItem(list_, name);
      if (found == nullptr && is_for_all) continue;
      const Option& option = found != nullptr ? *found : list_.at(name);
      if (settled.insert(option.name).second) setFromIniItem(option, words);
    }
  }
  if (std::ranges::none_of(items,
                           [&](const OptionWords& item) { return item.name.starts_with(own); })) {
    warn(concat("the INI file has no section '", own, "' for this tool"));
  }
}

Words OptionValues::paths(std::string_view name) const {
  const Words words = wordsOf(value(name));
  return !isList(value(name)) && words.front().empty() ? Words{} : words;
}

Words OptionValues::texts(std::string_view name) const { return asSet<std::string>(value(name)); }
std::vector<int> OptionValues::integers(std::string_view name) const {
  return asSet<int>(value(name));
}
std::vector<double> OptionValues::numbers(std::string_view name) const {
  return asSet<double>(value(name));
}

}  // namespace prefilter
