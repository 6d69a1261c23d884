#include "command/command.h"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>
#include <new>
#include <span>
#include <string_view>

#include "base/text.h"
#include "base/version.h"
#include "command/command_line.h"
#include "command/help.h"
#include "options/chemistry/modification_names.h"
#include "options/crosslink_options.h"
#include "options/next/next_parameters.h"
#include "options/presets.h"
#include "options/search_options.h"
#include "options/settings_reader.h"
#include "prefilter/search.h"

namespace prefilter {
namespace {

/// Runs `work`, and turns a failure into a message and an exit code.
ExitCode withExitCode(const std::function<ExitCode()>& work, const Command::PrintLine& print) {
  using enum ExitCode;
  const auto fail = [&](ExitCode code, const std::string& cause) {
    print("Error: " + cause + ".");
    return code;
  };
  try {
    return work();
  } catch (const InvalidOption& error) {
    return fail(kInvalidOption, error.what());
  } catch (const MissingOption& error) {
    return fail(kMissingOption, error.what());
  } catch (const UnusableInput& error) {
    constexpr std::array kByCause{kMissingInput, kUnreadableInput, kEmptyInput};
    return fail(kByCause.at(static_cast<std::size_t>(error.cause())), error.what());
  } catch (const CorruptInput& error) {
    return fail(kCorruptInput, error.what());
  } catch (const CannotWrite& error) {
    return fail(kCannotWrite, error.what());
  } catch (const EngineError& error) {
    return fail(kEngineError, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kOutOfMemory, "out of memory");
  } catch (const std::exception& error) {
    return fail(kInternalError, error.what());
  }
}

void prepareForUlimits() {
  // A file that passes `ulimit -f` is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // Each thread's heap would take 64 MiB or more of `ulimit -v`, used or not.
  rlimit addresses{};
  if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1);
}

bool isHelpOption(std::string_view word) {
  return word == "--help" || word == "--helphelp" || word == "-help" || word == "-h";
}

/// An INI file may hold only the names of its own lists.
OptionValues withListedNames(OptionValues values, const ChemistryCatalogue& catalogue) {
  const ChemistryOptions exact =
      withExactNames({.fixed_modifications = values.texts("modifications:fixed"),
                      .variable_modifications = values.texts("modifications:variable")},
                     catalogue);
  if (values.isGiven("modifications:fixed"))
    values.set("modifications:fixed", exact.fixed_modifications);
  if (values.isGiven("modifications:variable"))
    values.set("modifications:variable", exact.variable_modifications);
  return values;
}

void checkFiles(const OptionValues& values) {
  for (const Option& option : values.list().options()) {
    // -database took one file at first, and an empty name for none.
    const bool is_unnamed = option.name == "database" && values.paths(option.name) == Words{""};
    if (option.is_required && (is_unnamed || values.paths(option.name).empty()))
      throw MissingOption(concat("the option '", option.name, "' is required; see --help"));
  }
  for (const NamedFile& file : ownFiles(values))
    file.is_output ? checkOutput(file) : checkInput(file);
}

}  // namespace

void addInputs(OptionList& list, bool required) {
  list.addInput("in", {"mzML", "mgf", "mzXML", "ms2"}, "Spectra, plain or compressed")
      .severalFiles()
      .required(required);
  list.addInput("database", {"fasta"}, "Proteins, with or without decoys")
      .severalFiles()
      .required(required);
}

std::string warningLine(const std::string& message) { return "Warning: " + message + "."; }

ExitCode Command::main(const Words& arguments, const std::function<ExitCode()>& act) {
  if (arguments == Words{"--version"}) {
    std::cout << name_ << ' ' << kVersion << '\n';
    return ExitCode::kSuccess;
  }
  prepareForUlimits();
  const auto work = [&] {
    OptionList list;
    addOptions(list);
    addSearchOptions(list, installation_.catalogue());
    addToppOptions(list, installation_.descriptionFormats());
    if (arguments.empty() || std::ranges::any_of(arguments, isHelpOption))
      return showHelp(arguments, list);
    readOptions(arguments, std::move(list));
    return act();
  };
  return withExitCode(work, [](const std::string& line) { std::cerr << line << '\n'; });
}

void Command::readOptions(const Words& arguments, OptionList list) {
  const Warn warn = [this](const std::string& message) { early_warnings_.push_back(message); };
  values_ = readCommandLine(arguments, std::move(list), name_, installation_, warn);
  checkForClashes(allFiles(values_), warn);
  if (!asksForDescription(values_)) {
    for (const NamedFile& file : ownFiles(values_)) {
      if (file.option == kNextParametersOption) checkInput(file);
    }
    values_ = withPresetsAndNextParameters(std::move(values_), installation_.catalogue());
    return;
  }
  for (const std::string& warning : early_warnings_) std::cerr << warningLine(warning) << '\n';
  values_ = withListedNames(std::move(values_), installation_.catalogue());
  if (values_.isGiven("write_ini")) {
    spellOutOverriddenPresets(values_);
    spellOutCrosslinkDefaults(values_);
  }
}

ExitCode Command::showHelp(const Words& arguments, const OptionList& list) const {
  const std::string heading = concat(name_, " -- ", description_, "\nVersion: ", kVersion,
                                     ", with ", installation_.openMsRelease(), "\n\n");
  const bool is_listed = installation_.lists(name_);
  if (arguments.empty()) {
    std::cerr << heading << shortHelp(list, is_listed);
    return ExitCode::kInvalidOption;
  }
  const auto option = std::ranges::find_if(arguments, isHelpOption);
  if (option + 1 != arguments.end() && option == arguments.begin()) {
    std::cout << helpOn(joined(std::span(arguments).subspan(1), " "), list,
                        installation_.catalogue());
  } else {
    std::cout << heading << (*option == "--helphelp" ? fullHelp(list) : shortHelp(list, is_listed));
  }
  return ExitCode::kSuccess;
}

ExitCode Command::execute(Console& console, const PrintLine& print_error) {
  const auto work = [&] {
    for (const std::string& warning : early_warnings_) console.warn(warning);
    const Settings settings = readSettings(values_, installation_.catalogue(), console.warner());
    checkFiles(values_);
    run(settings, console);
    return ExitCode::kSuccess;
  };
  return withExitCode(work, print_error);
}

}  // namespace prefilter
