#pragma once

#include <string>

#include "identify/settings.h"
#include "identify/summary.h"
#include "io/summary_text.h"

namespace prefilter {

struct ReportContent {
  const Summary& summary;
  const PrecursorOptions& precursor;
  std::string date;
  LabelledTexts counts;
  LabelledSeconds stage_seconds;
  LabelledTexts settings{};
  /// The options for a search with the frequent shifts.
  std::string declaring_options{};
};

/// One HTML page that needs no other file, no network and no script.
std::string reportPage(const ReportContent& content);

}  // namespace prefilter
