#include "command/command_line.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "base/text.h"
#include "options/nearest_names.h"

namespace prefilter {
namespace {

/// As in TOPPBase, so that -150 and "-18.0106 (S)" are values.
bool isOptionWord(std::string_view word) {
  if (!word.starts_with('-')) return false;
  word.remove_prefix(word.starts_with("--") ? 2 : 1);
  return !word.empty() && isLetter(word.front());
}

std::vector<OptionWords> splitIntoOptions(std::span<const std::string> arguments,
                                          const OptionList& list, const Warn& warn) {
  std::vector<OptionWords> typed;
  for (const std::string& word : arguments) {
    if (isOptionWord(word)) {
      typed.push_back({list.at(word.substr(1)).name, {}});
    } else if (typed.empty()) {
      throw InvalidOption(concat(inQuotes(word), " follows no option; spectra go after -in"));
    } else {
      typed.back().words.push_back(word);
    }
  }

  std::vector<OptionWords> options;
  for (OptionWords& option : typed) {
    const OptionValue& kind = list.at(option.name).default_value;
    if (std::holds_alternative<bool>(kind)) {
      if (!option.words.empty())
        throw InvalidOption(concat('-', option.name, " is a flag and takes no value, but ",
                                   inQuotes(option.words.front()), " follows it"));
      option.words = {"true"};
    }
    if (std::ranges::count(options, option.name, &OptionWords::name) == 0) {
      options.push_back(std::move(option));
    } else {
      warn(concat('-', option.name, " is given more than once, and only the first counts",
                  option.name == "ini" ? "; -preset combines presets" : "",
                  isList(kind) ? "; its values can all follow the first" : ""));
    }
  }
  return options;
}

void readIni(const std::string& path, std::string_view tool, const Installation& installation,
             OptionValues& values, const Warn& warn) {
  if (std::error_code ignored;
      !std::filesystem::is_regular_file(path, ignored) || !std::ifstream(path))
    checkInput({"ini", path});
  try {
    values.setFromIni(installation.readIni(path), tool, values.integer("instance"), warn);
  } catch (const InvalidOption& error) {
    throw InvalidOption(concat("in the INI file '", path, "', ", error.what()));
  }
}

}  // namespace

void addToppOptions(OptionList& list, const Words& description_formats) {
  list.add("ini", "", "An INI file with options. Those on the command line override it.");
  list.add("write_ini", "", "Write all options to this INI file, with the values that are given.");
  list.add("write_ctd", "", "Write the tool's description for KNIME to this folder.").advanced();
  for (const std::string& format : description_formats) {
    list.add("write_" + format, "", "Write the tool's description for another workflow system.")
        .advanced();
  }
  list.add("log", "", "Also append the messages to this file.").advanced();
  list.add("instance", 1, "Number of the tool's section in the INI file.").advanced();
  list.add("debug", 0, "Level of OpenMS's debugging messages.").advanced();
  list.addFlag("no_progress", "Do not show the progress.").advanced();
  list.addFlag("force", "Without effect in this tool.").advanced();
  list.addFlag("test", "Leave dates and folders out of the outputs.").advanced();
}

bool isToppOption(std::string_view name) {
  OptionList list;
  addToppOptions(list, {});
  return name == "threads" || name.starts_with("write_") || list.find(name) != nullptr;
}

OptionValues readCommandLine(std::span<const std::string> arguments, OptionList list,
                             std::string_view tool, const Installation& installation,
                             const Warn& warn) {
  const std::vector<OptionWords> options = splitIntoOptions(arguments, list, warn);
  OptionValues values(std::move(list));
  for (const auto& [name, words] : options) values.set(name, words);
  if (!values.isGiven("ini")) return values;

  const std::string path = values.text("ini");
  try {
    readIni(path, tool, installation, values, warn);
  } catch (const InvalidOption& error) {
    // The file is then brought up to date, with what can be kept of it.
    if (!values.isGiven("write_ini")) throw;
    warn(error.what());
  }
  return values;
}

bool asksForDescription(const OptionValues& values) {
  return std::ranges::any_of(values.list().options(), [&](const Option& option) {
    return option.name.starts_with("write_") && values.isGiven(option.name);
  });
}

std::vector<NamedFile> ownFiles(const OptionValues& values) {
  std::vector<NamedFile> files;
  for (const Option& option : values.list().options()) {
    if (option.role == Option::Role::kValue) continue;
    Words formats = option.choices;
    formats.insert(formats.end(), option.other_formats.begin(), option.other_formats.end());
    for (const std::string& path : values.paths(option.name)) {
      files.push_back({option.name, path, option.role == Option::Role::kOutputFile, formats});
    }
  }
  return files;
}

std::vector<NamedFile> allFiles(const OptionValues& values) {
  std::vector<NamedFile> files = ownFiles(values);
  files.push_back({"write_ini", values.text("write_ini"), true});
  files.push_back({"log", values.text("log"), true});
  // An INI file may be brought up to date in place.
  std::error_code ignored;
  if (!std::filesystem::equivalent(values.text("ini"), values.text("write_ini"), ignored))
    files.push_back({"ini", values.text("ini")});
  return files;
}

}  // namespace prefilter
