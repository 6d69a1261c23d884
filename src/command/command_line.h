// Reads a TOPP command line with its INI file. TOPPBase would answer a mistake with all of UniMod,
// and open -log before anyone could check what file that is.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "command/file_checks.h"
#include "command/installation.h"
#include "options/option_values.h"

namespace prefilter {

/// Adds the options that TOPPBase gives every tool, but for `threads`, which the search has.
void addToppOptions(OptionList& list, const Words& description_formats);
bool isToppOption(std::string_view name);

/// The command line overrides the INI file. Throws InvalidOption, UnusableInput or CorruptInput.
OptionValues readCommandLine(std::span<const std::string> arguments, OptionList list,
                             std::string_view tool, const Installation& installation,
                             const Warn& warn);

/// Whether the tool is to describe itself, as for -write_ini, in place of a run.
bool asksForDescription(const OptionValues& values);

/// The files of the tool's own options.
std::vector<NamedFile> ownFiles(const OptionValues& values);
/// With those of -ini, -log and -write_ini.
std::vector<NamedFile> allFiles(const OptionValues& values);

}  // namespace prefilter
