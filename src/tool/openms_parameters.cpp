#include "tool/openms_parameters.h"

#include <OpenMS/CONCEPT/LogStream.h>
#include <OpenMS/FORMAT/ParamXMLFile.h>

#include <fstream>
#include <sstream>
#include <string_view>

#include "base/unicode.h"
#include "read/openms/openms_versions.h"
#include "write/output_file.h"

namespace prefilter {
namespace {

ParameterValue toParameter(bool flag) { return flag ? "true" : "false"; }
ParameterValue toParameter(const Words& words) {
  return ParameterStrings(words.begin(), words.end());
}
template <typename Value>
ParameterValue toParameter(const Value& value) {
  return value;
}

ParameterValue parameterOf(const OptionValue& value) {
  return std::visit([](const auto& held) { return toParameter(held); }, value);
}

/// OpenMS would round a number.
Words wordsOfParameter(const ParameterValue& value) {
  switch (value.valueType()) {
    case ParameterValue::DOUBLE_VALUE:
      return wordsOf(static_cast<double>(value));
    case ParameterValue::DOUBLE_LIST:
      return wordsOf(value.operator std::vector<double>());
    case ParameterValue::INT_LIST:
      return wordsOf(value.operator std::vector<int>());
    case ParameterValue::STRING_LIST: {
      const ParameterStrings list = value;
      return {list.begin(), list.end()};
    }
    default:
      return {value.toString()};
  }
}

/// OpenMS writes the bytes that it was given, and declares them to be Latin-1.
void declareAsUtf8(const std::string& path) {
  constexpr std::string_view kDeclared = "ISO-8859-1";
  std::ostringstream stored;
  stored << std::ifstream(path).rdbuf();
  std::string text = stored.str();
  const std::size_t at = text.find(kDeclared);
  if (at >= text.find("?>") || validUtf8(text) != text) return;
  OutputFile file(path);
  file.write(text.replace(at, kDeclared.size(), "UTF-8"));
  file.commit();
}

}  // namespace

void addParameter(const Option& option, OpenMS::Param& parameters) {
  const std::string& name = option.name;
  const OptionValue& value = option.default_value;
  parameters.setValue(name, parameterOf(value), option.description);
  const Words choices =
      std::holds_alternative<bool>(value) ? Words{"true", "false"} : option.choices;
  if (!choices.empty())
    parameters.setValidStrings(name, ParameterStrings(choices.begin(), choices.end()));
  if (std::holds_alternative<int>(value) || std::holds_alternative<std::vector<int>>(value)) {
    if (option.least) parameters.setMinInt(name, static_cast<int>(*option.least));
    if (option.most) parameters.setMaxInt(name, static_cast<int>(*option.most));
  } else {
    if (option.least) parameters.setMinFloat(name, *option.least);
    if (option.most) parameters.setMaxFloat(name, *option.most);
  }
  if (option.is_advanced) parameters.addTag(name, "advanced");
}

std::vector<OptionWords> itemsOf(const OpenMS::Param& parameters) {
  std::vector<OptionWords> items;
  for (auto item = parameters.begin(); item != parameters.end(); ++item) {
    items.push_back({item.getName(), wordsOfParameter(item->value)});
  }
  return items;
}

void storeGivenValues(const OptionValues& values, const std::string& path,
                      const std::string& section) {
  OpenMS::Param parameters;
  OpenMS::ParamXMLFile().load(path, parameters);
  OpenMS::Param given;
  for (const Option& option : values.list().options()) {
    const std::string key = section + option.name;
    if (values.isGiven(option.name) && parameters.exists(key))
      given.setValue(key, parameterOf(values.value(option.name)));
  }
  if (!given.empty()) {
    std::ostringstream changes;
    OpenMS::Logger::LogStream unheard(new OpenMS::Logger::LogStreamBuf("INFO"), true, &changes);
    parameters.update(given, /*add_unknown=*/false, unheard);
    OpenMS::ParamXMLFile().store(path, parameters);
  }
  declareAsUtf8(path);
}

}  // namespace prefilter
