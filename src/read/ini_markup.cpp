#include "read/ini_markup.h"

#include "base/errors.h"
#include "base/text.h"
#include "read/input_file.h"
#include "read/limits.h"

namespace prefilter {

std::string iniMarkupOf(const std::string& path) {
  InputFile file(path);
  std::string text;
  std::string block(1 << 16, 0);
  for (std::size_t size = file.read(block); size > 0; size = file.read(block)) {
    text.append(block, 0, size);
    if (text.size() > kMostIniMebibytes << 20) {
      throw CorruptInput(path, concat("it is longer than the limit of ", kMostIniMebibytes,
                                      " MiB for an INI file"));
    }
  }
  std::erase(text, '\0');
  if (text.find("<!DOCTYPE") != std::string::npos) {
    throw CorruptInput(path, "an INI file must not have a <!DOCTYPE>");
  }
  if (text.find("<PARAMETERS") == std::string::npos) {
    throw CorruptInput(path, "it is not an INI file of OpenMS");
  }
  return text;
}

}  // namespace prefilter
