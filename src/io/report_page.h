#pragma once

#include <string>

#include "identify/findings.h"
#include "identify/settings.h"
#include "io/summary_text.h"

namespace prefilter {

struct ReportContent {
  const Findings& findings;
  const PrecursorOptions& precursor;
  std::string date;
  LabelledTexts counts;
  LabelledSeconds stage_seconds;
  LabelledTexts settings{};
};

/// One HTML page that needs no other file, no network and no script.
std::string reportPage(const ReportContent& content);

}  // namespace prefilter
