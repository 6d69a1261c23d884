#include "tool/ini_check.h"

#include <OpenMS/CONCEPT/LogStream.h>
#include <OpenMS/FORMAT/ParamXMLFile.h>

#include <algorithm>
#include <iostream>
#include <sstream>
#include <string_view>

#include "base/errors.h"
#include "base/text.h"
#include "read/input_file.h"
#include "read/limits.h"
#include "read/openms/openms_internals.h"
#include "read/openms/openms_versions.h"
#include "tool/openms_parameters.h"

namespace prefilter {
namespace {

/// Without its zeros, the markup of UTF-16 reads as that of UTF-8.
std::string markupOf(const std::string& path) {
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
  return text;
}

/// Keeps the errors that OpenMS logs while it lives.
class ErrorLog {
 public:
  ErrorLog() {
    openMsErrorLog().remove(std::cerr);
    openMsErrorLog().insert(text_);
  }
  ErrorLog(const ErrorLog&) = delete;
  ErrorLog& operator=(const ErrorLog&) = delete;
  ~ErrorLog() {
    openMsErrorLog().rdbuf()->clearCache();
    openMsErrorLog().remove(text_);
    openMsErrorLog().insert(std::cerr);
  }

  [[nodiscard]] std::string text() const { return text_.str(); }

 private:
  std::ostringstream text_;
};

/// What stands in quotes after position `from`.
std::string_view quotedAfter(std::string_view text, std::size_t from) {
  text.remove_prefix(std::min(text.size(), text.find('"', from) + 1));
  return text.substr(0, text.find('"'));
}

}  // namespace

std::vector<OptionWords> checkIniFile(const std::string& path) {
  const std::string markup = markupOf(path);
  if (markup.find("<!DOCTYPE") != std::string::npos) {
    throw CorruptInput(path, "an INI file must not have a <!DOCTYPE>");
  }
  if (markup.find("<PARAMETERS") == std::string::npos) {
    throw CorruptInput(path, "it is not an INI file of OpenMS");
  }

  startXmlPlatform();
  const ErrorLog log;
  OpenMS::Param parameters;
  try {
    OpenMS::ParamXMLFile().load(path, parameters);
  } catch (const OpenMS::Exception::BaseException& error) {
    throw CorruptInput(path, concat("its XML is damaged (", error.what(), ")"));
  }
  // OpenMS logs a number that it cannot read, takes 0 for it, and goes on.
  const std::string errors = log.text();
  const std::size_t fault = errors.find(" conversion error of");
  if (fault == std::string::npos) return itemsOf(parameters);
  const std::string_view value = quotedAfter(errors, fault);
  const std::size_t item = markup.rfind(" name=", markup.find(concat("value=\"", value, '"')));
  const bool is_whole = errors.substr(0, fault).ends_with("Int");
  throw CorruptInput(path, concat('\'', quotedAfter(markup, item), "' is '", value, "', but needs ",
                                  is_whole ? kSpellingOf<int> : kSpellingOf<double>));
}

}  // namespace prefilter
