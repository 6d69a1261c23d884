// Finds, before anything is written, files that cannot be used or would damage each other.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/errors.h"

namespace prefilter {

struct NamedFile {
  /// Without its dash.
  std::string option;
  std::string path;
  bool is_output = false;
  /// The extensions of the formats that an output can have.
  std::vector<std::string> formats{};
};

/// TOPP has an exit code for each cause.
class UnusableInput : public std::runtime_error {
 public:
  enum class Cause { kMissing, kUnreadable, kEmpty };

  UnusableInput(Cause cause, const NamedFile& file, const std::string& why)
      : std::runtime_error("cannot read '" + file.path + "' of -" + file.option + ": " + why),
        cause_(cause) {}

  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

/// Throws InvalidOption if an output is another of the files, under whatever name. Warns of an
/// input that is named twice.
void checkForClashes(std::span<const NamedFile> files, const Warn& warn);

/// Throws UnusableInput.
void checkInput(const NamedFile& file);

/// Throws CannotWrite, or InvalidOption if the name promises another format.
void checkOutput(const NamedFile& file);

}  // namespace prefilter
