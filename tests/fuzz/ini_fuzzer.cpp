// The check of an INI file passes it or refuses it, and does nothing else.
#include "base/errors.h"
#include "fuzz/fuzz_target.h"
#include "tool/ini_check.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  static const ScratchFolder folder;
  try {
    checkIniFile(folder.write("tool.ini", input));
  } catch (const CorruptInput&) {
    return;
  }
  expect(!input.starts_with("<!DOCTYPE"), "a document type declaration is refused");
}

}  // namespace prefilter::test
