#include "options/option_list.h"

#include <algorithm>

#include "base/errors.h"
#include "base/text.h"
#include "options/nearest_names.h"

namespace prefilter {
namespace {

Words spelled(bool flag) { return {flag ? "true" : "false"}; }

template <typename Value>
Words spelled(const Value& value) {
  return {concat(value)};
}

template <typename Value>
Words spelled(const std::vector<Value>& values) {
  Words words;
  for (const Value& value : values) words.push_back(concat(value));
  return words;
}

}  // namespace

Words wordsOf(const OptionValue& value) {
  return std::visit([](const auto& held) { return spelled(held); }, value);
}

std::string textOf(const OptionValue& value) {
  const std::string text = joined(wordsOf(value), ", ");
  return isList(value) ? concat('[', text, ']') : text;
}

bool isList(const OptionValue& value) {
  return std::holds_alternative<Words>(value) || std::holds_alternative<std::vector<int>>(value) ||
         std::holds_alternative<std::vector<double>>(value);
}

std::string Option::section() const {
  const std::size_t colon = name.find(':');
  return colon == std::string::npos ? "" : name.substr(0, colon);
}

OptionList& OptionList::add(std::string name, OptionValue default_value, std::string description) {
  options_.push_back({std::move(name), std::move(default_value), std::move(description)});
  return *this;
}

OptionList& OptionList::addInput(std::string name, Words formats, std::string description) {
  return add(std::move(name), "", std::move(description))
      .with(&Option::choices, std::move(formats))
      .with(&Option::role, Option::Role::kInputFile);
}

OptionList& OptionList::addOutput(std::string name, Words formats, std::string description) {
  return addInput(std::move(name), std::move(formats), std::move(description))
      .with(&Option::role, Option::Role::kOutputFile);
}

const Option* OptionList::find(std::string_view name) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  return found == options_.end() ? nullptr : &*found;
}

const Option& OptionList::at(std::string_view name) const {
  if (const Option* const option = find(name)) return *option;
  Words names;
  for (const Option& option : options_) names.push_back(option.name);
  Words nearest = nearestNames(name.substr(0, name.find('=')), names);
  for (std::string& near : nearest) near.insert(0, "-");
  throw InvalidOption(
      concat("there is no option ", inQuotes(concat('-', name)), suggesting(nearest)));
}

}  // namespace prefilter
