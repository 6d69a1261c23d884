#include "io/report_page.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include "base/text.h"
#include "base/version.h"
#include "io/chart.h"
#include "io/escaping.h"
#include "io/shift_table.h"

namespace prefilter {
namespace {

constexpr std::size_t kHistogramSteps = 50;
constexpr std::size_t kFineSteps = 200;
constexpr double kHighestQValueShown = 0.1;

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>PeptidePrefilter report</title>
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; }
h2 { font-size: 1.1rem; margin: 1.5rem 0 .5rem; }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr));
       column-gap: 2.5rem; }
#summary, #modifications, #settings { grid-column: 1 / -1; }
table { border-collapse: collapse; width: 100%; }
th, td { border-top: 1px solid #8884; padding: .2rem 1rem .2rem 0; text-align: left;
         vertical-align: top; }
th { font-weight: 600; width: 1%; white-space: nowrap; }
td { overflow-wrap: anywhere; }
.warning { border-left: 4px solid #d55e00; background: #d55e0020; padding: .6rem 1rem; }
.bar { display: inline-block; height: .7rem; margin-right: .5rem; background: #0072b2; }
svg text { font-size: 12px; fill: currentColor; }
.grid { stroke: #8885; }
.target { stroke: #0072b2; fill: #0072b260; }
.decoy { stroke: #d55e00; fill: #d55e0060; }
</style>
</head>
<body>
<h1>PeptidePrefilter report</h1>
)";

std::string section(std::string_view id, std::string_view title, std::string_view body) {
  return concat("<section id=\"", id, "\">\n<h2>", title, "</h2>\n", body, "</section>\n");
}

std::string table(const LabelledTexts& rows) {
  std::string html = "<table>\n";
  for (const auto& [label, text] : rows) {
    append(html, "<tr><th>", Markup{label}, "</th><td>", Markup{text}, "</td></tr>\n");
  }
  return html + "</table>\n";
}

/// `member` of the hits that are `wanted`.
template <typename Wanted>
std::vector<double> valuesOf(const FirstHits& hits, float FirstHit::*member, Wanted wanted) {
  std::vector<double> values;
  for (const FirstHit& hit : hits) {
    if (std::invoke(wanted, hit)) values.push_back(hit.*member);
  }
  return values;
}

std::string scoreSection(const FirstHits& hits) {
  float lowest = 0;
  float highest = 1;
  for (const FirstHit& hit : hits) {
    lowest = std::min(lowest, hit.score);
    highest = std::max(highest, hit.score);
  }
  Chart chart("score", "spectra", lowest, highest, kHistogramSteps);
  chart.addHistogram("target", valuesOf(hits, &FirstHit::score, std::not_fn(&FirstHit::is_decoy)));
  chart.addHistogram("decoy", valuesOf(hits, &FirstHit::score, &FirstHit::is_decoy));
  return section("scores", "Scores of the first hits", chart.svg());
}

std::string qValueSection(const FirstHits& hits) {
  Chart chart("q-value", "identified spectra", 0, kHighestQValueShown, kFineSteps);
  chart.addCumulative("target",
                      valuesOf(hits, &FirstHit::q_value, std::not_fn(&FirstHit::is_decoy)));
  return section("q-values", "Identifications against q-value", chart.svg());
}

std::string precursorSection(const FirstHits& hits, Tolerance tolerance) {
  std::vector<double> errors;
  double half_width = tolerance.in_ppm ? tolerance.value : 0;
  for (const FirstHit& hit : hits) {
    if (!hit.isIdentified() || !hit.error_ppm) continue;
    errors.push_back(*hit.error_ppm);
    half_width = std::max(half_width, std::abs(errors.back()));
  }
  Chart chart("precursor error (ppm)", "identified spectra", -half_width, half_width,
              kHistogramSteps);
  chart.addHistogram("target", errors);
  return section("precursor-errors", "Precursor errors", chart.svg());
}

std::string shiftSection(const FirstHits& hits, const PrecursorOptions& precursor) {
  // The unshifted peptides would dwarf all others.
  std::vector<double> shifts = valuesOf(hits, &FirstHit::shift, &FirstHit::isIdentified);
  std::erase(shifts, 0.0);
  double lowest = precursor.open_min;
  double highest = precursor.open_max;
  for (const double shift : shifts) {
    lowest = std::min(lowest, shift);
    highest = std::max(highest, shift);
  }
  Chart chart("observed minus peptide mass (Da)", "identified spectra with a shift", lowest,
              highest, kFineSteps);
  chart.addHistogram("target", shifts);
  return section("mass-shifts", "Mass shifts", chart.svg());
}

/// `label` is text, and `fraction` the length of the bar.
std::string barRow(std::string_view label, double fraction, std::string_view text) {
  return concat("<tr><th>", Markup{label}, R"(</th><td><span class="bar" style="width: )",
                withDecimals(70 * fraction, 1), "%\"></span>", text, "</td></tr>\n");
}

std::string modificationSection(const ReportContent& content) {
  const std::vector<FrequentShift>& shifts = content.summary.shifts;
  std::string html = "<table>\n";
  for (const FrequentShift& shift : shifts) {
    std::string label = concat(signedDaltons(shift.daltons), " Da ", shift.name, " (");
    appendJoined(label, shift.sites, ", ", &ShiftSite::place);
    html += barRow(label + ")",
                   static_cast<double>(shift.spectra) / static_cast<double>(shifts.front().spectra),
                   concat(shift.spectra, " spectra"));
  }
  append(html,
         "</table>\n<p>To declare them, give the next search these modifications:</p>\n<code>",
         Markup{content.declaring_options}, "</code>\n");
  return section("modifications", "Frequent shifts", html);
}

std::string timeSection(const ReportContent& content) {
  double longest = 1e-3;
  for (const auto& [stage, seconds] : content.stage_seconds) longest = std::max(longest, seconds);
  std::string html = "<table>\n";
  for (const auto& [stage, seconds] : content.stage_seconds) {
    html += barRow(stage, seconds / longest, withDecimals(seconds, 2) + " s");
  }
  return section("time", "Time per stage", html + "</table>\n");
}

}  // namespace

std::string reportPage(const ReportContent& content) {
  const Summary& summary = content.summary;
  std::string html = concat(kHead, "<p>Version ", kVersion, ", ", Markup{content.date}, "</p>\n");
  for (const std::string& warning : summary.warnings) {
    append(html, R"(<p class="warning"><strong>Warning:</strong> )", Markup{warning}, ".</p>\n");
  }
  append(html, "<main>\n", section("summary", "Summary", table(content.counts)),
         scoreSection(summary.first_hits));
  if (summary.identified) html += qValueSection(summary.first_hits);
  if (content.precursor.allowsAnyShift()) {
    html += shiftSection(summary.first_hits, content.precursor);
  }
  if (!summary.shifts.empty()) html += modificationSection(content);
  append(html, precursorSection(summary.first_hits, content.precursor.tolerance),
         timeSection(content), section("settings", "Settings", table(content.settings)),
         "</main>\n</body>\n</html>\n");
  return html;
}

}  // namespace prefilter
