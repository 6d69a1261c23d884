#include "read/ini_markup.h"

#include "base/errors.h"
#include "base/text.h"
#include "read/input_file.h"
#include "read/limits.h"
#include "read/mzml/mzml_terms.h"
#include "read/mzml/xml_text.h"

namespace prefilter {
namespace {

std::string bytesOfIni(const std::string& path) {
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
  return text;
}

std::string checkedIni(std::string text, const std::string& path) {
  std::erase(text, '\0');
  if (text.find("<!DOCTYPE") != std::string::npos) {
    throw CorruptInput(path, "an INI file must not have a <!DOCTYPE>");
  }
  if (text.find("<PARAMETERS") == std::string::npos) {
    throw CorruptInput(path, "it is not an INI file of OpenMS");
  }
  return text;
}

}  // namespace

std::string iniMarkupOf(const std::string& path) { return checkedIni(bytesOfIni(path), path); }

std::string iniAsUtf8(const std::string& path) {
  const std::string bytes = bytesOfIni(path);
  checkedIni(bytes, path);
  try {
    // An encoding such as UTF-7 hides markup from the first check.
    return checkedIni(xmlAsUtf8(bytes), path);
  } catch (const BadMzML& error) {
    throw CorruptInput(path, error.what());
  }
}

}  // namespace prefilter
