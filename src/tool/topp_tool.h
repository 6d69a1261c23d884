#pragma once

#include "command/command.h"

namespace prefilter {

/// Runs a command as a TOPP tool without a network. The command reads and checks the options, and
/// TOPPBase keeps the log and writes the descriptions for workflow systems. Returns the exit code.
int runAsToppTool(Command& command, const Words& arguments);

}  // namespace prefilter
