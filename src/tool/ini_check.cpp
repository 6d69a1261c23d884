#include "tool/ini_check.h"

#include <OpenMS/CONCEPT/LogStream.h>
#include <OpenMS/FORMAT/ParamXMLFile.h>

#include <algorithm>
#include <iostream>
#include <sstream>
#include <string_view>

#include "base/errors.h"
#include "base/text.h"
#include "read/ini_markup.h"
#include "read/openms/openms_internals.h"
#include "tool/openms_parameters.h"

namespace prefilter {
namespace {

/// Keeps the errors that OpenMS logs while it lives.
class ErrorLog {
 public:
  ErrorLog() {
    OpenMS::OpenMS_Log_error.remove(std::cerr);
    OpenMS::OpenMS_Log_error.insert(text_);
  }
  ErrorLog(const ErrorLog&) = delete;
  ErrorLog& operator=(const ErrorLog&) = delete;
  ~ErrorLog() {
    OpenMS::OpenMS_Log_error.rdbuf()->clearCache();
    OpenMS::OpenMS_Log_error.remove(text_);
    OpenMS::OpenMS_Log_error.insert(std::cerr);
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
  const std::string markup = iniMarkupOf(path);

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
