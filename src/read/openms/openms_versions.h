// All that differs between the releases of OpenMS. tests/package/openms_headers.sh checks one.
#pragma once

#include <OpenMS/CONCEPT/LogStream.h>
#include <OpenMS/CONCEPT/VersionInfo.h>
#include <OpenMS/DATASTRUCTURES/Param.h>

#include <string>
#include <string_view>
#include <type_traits>

// 2.6 has StringView in String.h, and 3.6 has neither.
#if __has_include(<OpenMS/DATASTRUCTURES/String.h>)
#include <OpenMS/DATASTRUCTURES/String.h>
#endif
#if __has_include(<OpenMS/DATASTRUCTURES/StringView.h>)
#include <OpenMS/DATASTRUCTURES/StringView.h>
#endif

// Headers that moved. They are slow to compile, so only the file that needs one includes it.
// NOLINTBEGIN(bugprone-macro-parentheses): #include takes no parentheses
#if __has_include(<OpenMS/PROCESSING/CENTROIDING/PeakPickerHiRes.h>)
#define PREFILTER_PEAK_PICKER_H <OpenMS/PROCESSING/CENTROIDING/PeakPickerHiRes.h>
#else
#define PREFILTER_PEAK_PICKER_H <OpenMS/TRANSFORMATIONS/RAW2PEAK/PeakPickerHiRes.h>
#endif
#if __has_include(<OpenMS/CHEMISTRY/ModifiedPeptideGenerator.h>)
#define PREFILTER_MODIFIED_PEPTIDES_H <OpenMS/CHEMISTRY/ModifiedPeptideGenerator.h>
#else
#define PREFILTER_MODIFIED_PEPTIDES_H <OpenMS/ANALYSIS/RNPXL/ModifiedPeptideGenerator.h>
#endif
// NOLINTEND(bugprone-macro-parentheses)

namespace OpenMS {
class StringView;
namespace Internal {
class XMLAttributes;
}
}  // namespace OpenMS

namespace prefilter {

/// OpenMS::String and OpenMS::StringView up to 3.5, and then those of the standard library.
using OpenMsString = decltype(OpenMS::VersionInfo::getVersion());
inline constexpr bool kIsOpenMs36 = std::is_same_v<OpenMsString, std::string>;
using OpenMsStringView = std::conditional_t<kIsOpenMs36, std::string_view, OpenMS::StringView>;

/// DataValue in 2.6, and ParamValue in 3.
using ParameterValue = decltype(OpenMS::Param::ParamEntry::value);
/// A vector of OpenMS::String in 2.6, and of std::string in 3.
using ParameterStrings = decltype(OpenMS::Param::ParamEntry::valid_strings);

// The release that dropped String.h also put its logs behind functions.
#if __has_include(<OpenMS/DATASTRUCTURES/String.h>)
inline OpenMS::Logger::LogStream& openMsInfoLog() { return OpenMS::OpenMS_Log_info; }
inline OpenMS::Logger::LogStream& openMsWarningLog() { return OpenMS::OpenMS_Log_warn; }
inline OpenMS::Logger::LogStream& openMsErrorLog() { return OpenMS::OpenMS_Log_error; }
#else
inline OpenMS::Logger::LogStream& openMsInfoLog() { return OpenMS::getGlobalLogInfo(); }
inline OpenMS::Logger::LogStream& openMsWarningLog() { return OpenMS::getGlobalLogWarn(); }
inline OpenMS::Logger::LogStream& openMsErrorLog() { return OpenMS::getGlobalLogError(); }
#endif

/// An XML handler, with one name for each call of the parser. Up to 3.5 it takes Xerces's own
/// calls.
template <typename Handler, typename AttributeView = OpenMS::Internal::XMLAttributes>
class WithSaxCalls : public Handler {
 protected:
  using Handler::Handler;

  template <typename Attributes>
  void saxStart(const char16_t* name, const Attributes& attributes) {
    if constexpr (requires { this->startElement(u"", name, name, attributes); }) {
      this->startElement(u"", name, name, attributes);
    } else if constexpr (std::is_constructible_v<AttributeView, const Attributes&>) {
      this->onStartElement(name, AttributeView(attributes));
    } else {
      this->onStartElement(name, AttributeView(&attributes));
    }
  }

  void saxEnd(const char16_t* name) {
    if constexpr (requires { this->onEndElement(name); }) {
      this->onEndElement(name);
    } else {
      this->endElement(u"", name, name);
    }
  }
};

/// TOPPBase, with one name for the function that logs a line.
template <typename Tool>
class WithLog : public Tool {
 protected:
  using Tool::Tool;

  /// For a tool that is not on OpenMS's own list. 3.6 says so with another argument.
  WithLog(const std::string& name, const std::string& description) requires(!kIsOpenMs36)
      : Tool(name, description, /*official=*/false) {}
  WithLog(const std::string& name, const std::string& description) requires kIsOpenMs36
      : Tool(name, description, /*citations=*/{}, /*toolhandler_test=*/false) {}

  void logLine(const std::string& line) const {
    if constexpr (requires { this->writeLogInfo_(line); }) {
      this->writeLogInfo_(line);
    } else {
      this->writeLog_(line);
    }
  }
};

}  // namespace prefilter
