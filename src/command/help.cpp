#include "command/help.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "command/command_line.h"
#include "options/chemistry/modification_names.h"
#include "options/nearest_names.h"
#include "options/presets.h"

namespace prefilter {
namespace {

constexpr std::size_t kHelpWidth = 100;
constexpr std::size_t kColumnOfMeaning = 44;
constexpr std::size_t kColumnOfDetails = 6;

/// Appends `text` to the last line of `page`, from `column` on, and wraps it.
void appendWrapped(std::string& page, std::size_t column, const std::string& text) {
  const auto used = [&] { return page.size() - (page.rfind('\n') + 1); };
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (used() + 1 + word.size() > kHelpWidth) page += '\n';
    page.append(std::max(column, used() + 1) - used(), ' ');
    page += word;
  }
  page += '\n';
}

std::string asTyped(const Words& words) {
  return joined(words, " ", [](const std::string& word) {
    return word.find(' ') == std::string::npos ? word : inQuotes(word);
  });
}

/// The name, with the default or what stands for a value.
std::string usageOf(const Option& option) {
  std::string value = asTyped(wordsOf(option.default_value));
  if (value.empty())
    value = concat(option.role == Option::Role::kValue ? "<value>" : "<file>",
                   isList(option.default_value) ? "..." : "");
  return concat("  -", option.name,
                std::holds_alternative<bool>(option.default_value) ? "" : ' ' + value);
}

std::string firstClause(const std::string& description) {
  std::size_t end = description.size() - (description.ends_with('.') ? 1 : 0);
  for (const std::string_view mark : {". ", ": ", "; ", ", "})
    end = std::min(end, description.find(mark));
  return description.substr(0, end);
}

std::string allowedValues(const Option& option) {
  if (option.takes_other_spellings) return "'--help WORD' looks names up.";
  if (!option.choices.empty())
    return concat(option.role == Option::Role::kValue ? "Choices: " : "Formats: ",
                  asTyped(option.choices));
  if (!option.least) return "";
  const auto plain = [](double bound) {
    return bound >= 1 ? withDecimals(bound, 0) : concat(bound);
  };
  return concat("From ", plain(*option.least), option.most ? " to " + plain(*option.most) : "",
                '.');
}

void appendDetails(std::string& page, const Option& option) {
  append(page, usageOf(option), '\n');
  appendWrapped(page, kColumnOfDetails,
                concat(option.description, option.description.ends_with('.') ? " " : ". ",
                       allowedValues(option)));
  if (option.name != "preset") return;
  for (const Preset& preset : presets()) {
    append(page, std::string(kColumnOfDetails + 2, ' '), preset.name);
    appendWrapped(page, kColumnOfDetails + 12, preset.description);
  }
}

/// A line for each modification, with all its sites.
void appendModifications(std::string& page, const std::vector<const UniModEntry*>& entries) {
  std::map<int, std::vector<const UniModEntry*>> by_accession;
  for (const UniModEntry* const entry : entries) by_accession[entry->accession].push_back(entry);
  if (!entries.empty())
    page += "Modifications, each to be named with one of its sites, as in 'Oxidation (M)':\n";
  for (const auto& [accession, sites] : by_accession) {
    append(page, "  ", sites.front()->title);
    std::string text =
        concat(signedMass(toMass(sites.front()->daltons)), " Da, UNIMOD:", accession, ", on ");
    appendJoined(text, sites, ", ", [](const UniModEntry* entry) { return siteOf(entry->name); });
    appendWrapped(page, kColumnOfMeaning - 10, text);
  }
}

}  // namespace

std::string shortHelp(const OptionList& list, bool is_listed_tool) {
  std::string of_tool;
  std::string of_sections;
  std::string common;
  for (const Option& option : list.options()) {
    if (option.is_advanced) continue;
    std::string& own = option.section().empty() ? of_tool : of_sections;
    std::string& lines = isToppOption(option.name) ? common : own;
    lines += usageOf(option);
    const std::string meaning = option.name == "preset" ? "Any of " + asTyped(option.choices)
                                                        : firstClause(option.description);
    appendWrapped(lines, kColumnOfMeaning, meaning + (option.is_required ? " (required)" : ""));
  }
  const std::string page =
      concat("Options, with their defaults:\n", of_tool, '\n', of_sections, "\nCommon ",
             is_listed_tool ? "TOPP" : "UTIL", " options:\n", common);
  return page +
         "\n--help WORD explains an option, or looks up an enzyme or a modification by name or "
         "mass.\n"
         "--helphelp explains all options, also the advanced ones.\n";
}

std::string fullHelp(const OptionList& list) {
  std::string page = "Options, with their defaults:\n";
  std::string section;
  for (const Option& option : list.options()) {
    if (std::exchange(section, option.section()) != option.section()) {
      append(page, '\n', section.empty() ? "General" : list.sections().at(section), ":\n");
    }
    appendDetails(page, option);
  }
  return page;
}

std::string helpOn(std::string_view topic, const OptionList& list,
                   const ChemistryCatalogue& catalogue) {
  std::string page;
  const std::string_view name = topic.substr(topic.starts_with('-') ? 1 : 0);
  if (const Option* const option = list.find(name)) {
    appendDetails(page, *option);
    return page;
  }
  Words names;
  for (const Option& option : list.options()) {
    if (containsIgnoringCase(option.name, name)) appendDetails(page, option);
    names.push_back(option.name);
  }
  const bool is_about_options = !page.empty();
  for (const Preset& preset : presets()) {
    if (containsIgnoringCase(preset.name, topic))
      append(page, "  -preset ", preset.name, ": ", preset.description, '\n');
  }
  for (const auto& [enzyme, rule] : catalogue.enzymes) {
    if (containsIgnoringCase(enzyme, topic))
      append(page, "  -enzyme ", asTyped({enzyme}), ": cuts at ", rule, '\n');
    names.push_back(enzyme);
  }
  if (!is_about_options) appendModifications(page, lookUpModifications(topic, catalogue));
  if (!page.empty()) return page;
  for (const UniModEntry& entry : catalogue.unimod) names.push_back(entry.title);
  throw InvalidOption(
      concat("--help finds nothing for ", inQuotes(topic), suggesting(nearestNames(topic, names))));
}

}  // namespace prefilter
