// The failures that are the user's to mend. The tool turns each into a TOPP exit code.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace prefilter {

class InvalidOption : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class MissingOption : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class CorruptInput : public std::runtime_error {
 public:
  CorruptInput(const std::string& path, const std::string& cause)
      : std::runtime_error("cannot read '" + path + "': " + cause) {}
};

class CannotWrite : public std::runtime_error {
 public:
  CannotWrite(const std::string& path, const std::string& cause)
      : std::runtime_error("cannot write '" + path + "': " + cause) {}
};

/// Tells the user of something that does not stop the run.
using Warn = std::function<void(const std::string&)>;

}  // namespace prefilter
