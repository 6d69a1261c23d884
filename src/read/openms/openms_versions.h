// All that differs between OpenMS 2.6 and 3.4. tests/package/openms_headers.sh checks a release.
#pragma once

#include <OpenMS/DATASTRUCTURES/Param.h>
#include <OpenMS/DATASTRUCTURES/String.h>

#include <string>

// 2.6 has StringView in String.h.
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

namespace prefilter {

/// DataValue in 2.6, and ParamValue in 3.
using ParameterValue = decltype(OpenMS::Param::ParamEntry::value);
/// A vector of OpenMS::String in 2.6, and of std::string in 3.
using ParameterStrings = decltype(OpenMS::Param::ParamEntry::valid_strings);

/// TOPPBase, with one name for the function that logs a line.
template <typename Tool>
class WithLog : public Tool {
 protected:
  using Tool::Tool;

  void logLine(const std::string& line) const {
    if constexpr (requires { this->writeLogInfo_(line); }) {
      this->writeLogInfo_(line);
    } else {
      this->writeLog_(line);
    }
  }
};

}  // namespace prefilter
