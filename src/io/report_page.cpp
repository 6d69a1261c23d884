#include "io/report_page.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "base/text.h"
#include "base/version.h"
#include "io/chart.h"
#include "io/escaping.h"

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
#summary, #settings { grid-column: 1 / -1; }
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

/// `member` of the targets or of the decoys.
std::vector<double> valuesOf(std::span<const FirstHit> hits, float FirstHit::*member,
                             bool of_decoys = false) {
  std::vector<double> values;
  for (const FirstHit& hit : hits) {
    if (hit.is_decoy == of_decoys) values.push_back(hit.*member);
  }
  return values;
}

std::string summarySection(const ReportContent& content) {
  LabelledTexts rows = content.counts;
  if (content.findings.stride > 1) {
    rows.emplace_back("Sample", concat("the identifications and the charts are of one in ",
                                       content.findings.stride, " spectra"));
  }
  if (content.findings.has_decoys) {
    rows.emplace_back("Identified",
                      concat(content.findings.identified.size(), " spectra at 1% FDR"));
  }
  return section("summary", "Summary", table(rows));
}

std::string scoreSection(std::span<const FirstHit> hits) {
  const double lowest = hits.empty() ? 0 : std::min<double>(0, hits.back().score);
  Chart chart("score", "spectra", lowest, hits.empty() ? 1 : hits.front().score, kHistogramSteps);
  chart.addHistogram("target", valuesOf(hits, &FirstHit::score));
  chart.addHistogram("decoy", valuesOf(hits, &FirstHit::score, /*of_decoys=*/true));
  return section("scores", "Scores of the first hits", chart.svg());
}

std::string qValueSection(std::span<const FirstHit> hits) {
  Chart chart("q-value", "identified spectra", 0, kHighestQValueShown, kFineSteps);
  chart.addCumulative("target", valuesOf(hits, &FirstHit::q_value));
  return section("q-values", "Identifications against q-value", chart.svg());
}

std::string precursorSection(std::span<const FirstHit> identified, Tolerance tolerance) {
  std::vector<double> errors;
  double half_width = tolerance.in_ppm ? tolerance.value : 0;
  for (const FirstHit& hit : identified) {
    if (!hit.error_ppm) continue;
    errors.push_back(*hit.error_ppm);
    half_width = std::max(half_width, std::abs(errors.back()));
  }
  Chart chart("precursor error (ppm)", "identified spectra", -half_width, half_width,
              kHistogramSteps);
  chart.addHistogram("target", errors);
  return section("precursor-errors", "Precursor errors", chart.svg());
}

std::string shiftSections(const Findings& findings, const PrecursorOptions& precursor) {
  // The unshifted peptides would dwarf all others.
  std::vector<double> shifts = valuesOf(findings.identified, &FirstHit::shift);
  const std::size_t unshifted = std::erase(shifts, 0.0);
  double lowest = precursor.open_min;
  double highest = precursor.open_max;
  for (const double shift : shifts) {
    lowest = std::min(lowest, shift);
    highest = std::max(highest, shift);
  }
  Chart chart("observed minus peptide mass (Da)", "identified spectra with a shift", lowest,
              highest, kFineSteps);
  chart.addHistogram("target", shifts);

  LabelledTexts rows{{"none", concat(unshifted, " spectra")}};
  for (const auto& [daltons, count] : findings.shifts) {
    rows.emplace_back(concat(daltons > 0 ? "+" : "", withDecimals(daltons, 3), " Da"),
                      concat(count, " spectra"));
  }
  return section("mass-shifts", "Mass shifts", chart.svg()) +
         section("common-shifts", "The commonest shifts", table(rows));
}

std::string timeSection(const ReportContent& content) {
  double longest = 1e-3;
  for (const auto& [stage, seconds] : content.stage_seconds) longest = std::max(longest, seconds);
  std::string html = "<table>\n";
  for (const auto& [stage, seconds] : content.stage_seconds) {
    append(html, "<tr><th>", Markup{stage}, R"(</th><td><span class="bar" style="width: )",
           withDecimals(70 * seconds / longest, 1), "%\"></span>", withDecimals(seconds, 2),
           " s</td></tr>\n");
  }
  return section("time", "Time per stage", html + "</table>\n");
}

}  // namespace

std::string reportPage(const ReportContent& content) {
  const Findings& findings = content.findings;
  std::string html = concat(kHead, "<p>Version ", kVersion, ", ", Markup{content.date}, "</p>\n");
  for (const std::string& warning : findings.warnings) {
    append(html, R"(<p class="warning"><strong>Warning:</strong> )", Markup{warning}, ".</p>\n");
  }
  append(html, "<main>\n", summarySection(content), scoreSection(findings.first_hits));
  if (findings.has_decoys) html += qValueSection(findings.first_hits);
  if (content.precursor.allowsAnyShift()) {
    html += shiftSections(findings, content.precursor);
  }
  append(html, precursorSection(findings.identified, content.precursor.tolerance),
         timeSection(content), section("settings", "Settings", table(content.settings)),
         "</main>\n</body>\n</html>\n");
  return html;
}

}  // namespace prefilter
