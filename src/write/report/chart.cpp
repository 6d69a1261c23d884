#include "write/report/chart.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "write/escaping.h"
#include "write/report/axis.h"

namespace prefilter {
namespace {

// The plotting area within a picture of 520 by 300.
constexpr double kLeft = 68;
constexpr double kRight = 504;
constexpr double kTop = 24;
constexpr double kBottom = 254;

std::string xAt(double fraction) { return pixels(std::lerp(kLeft, kRight, fraction)); }
std::string yAt(double fraction) { return pixels(std::lerp(kBottom, kTop, fraction)); }

}  // namespace

Chart::Chart(std::string x_label, std::string y_label, double low, double high, std::size_t steps)
    : x_label_(std::move(x_label)),
      y_label_(std::move(y_label)),
      low_(low),
      high_(high > low ? high : low + 1),
      steps_(steps) {}

void Chart::addHistogram(std::string_view style, const std::vector<double>& values) {
  std::vector<double> counts(steps_);
  for (const double value : values) {
    if (value < low_ || value > high_) continue;
    const double position = (value - low_) / (high_ - low_) * static_cast<double>(steps_);
    ++counts[std::min(static_cast<std::size_t>(position), steps_ - 1)];
  }
  series_.push_back({std::string(style), std::move(counts)});
}

void Chart::addCumulative(std::string_view style, const std::vector<double>& values) {
  addHistogram(style, values);
  std::vector<double>& counts = series_.back().counts;
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
}

std::string Chart::svg() const {
  double top = 1;
  for (const Series& series : series_) top = std::max(top, std::ranges::max(series.counts));
  top *= 1.05;

  std::string svg = concat(R"(<svg viewBox="0 0 520 300" role="img" aria-label=")",
                           Markup{y_label_}, " by ", Markup{x_label_}, "\">\n");
  drawAxes(svg, top);
  double legend_x = kLeft;
  for (const auto& [style, counts] : series_) {
    append(svg, "<path class=\"", style, "\" d=\"M", xAt(0), ' ', yAt(0));
    for (std::size_t step = 0; step < steps_; ++step) {
      append(svg, 'V', yAt(counts[step] / top), 'H',
             xAt(static_cast<double>(step + 1) / static_cast<double>(steps_)));
    }
    append(svg, 'V', yAt(0), "\"/>\n");
    if (series_.size() == 1) continue;
    append(svg, "<rect class=\"", style, "\" x=\"", legend_x,
           R"(" y="4" width="11" height="11"/><text x=")", legend_x + 16, R"(" y="14">)", style,
           "</text>\n");
    legend_x += 76;
  }
  return svg + "</svg>\n";
}

void Chart::drawAxes(std::string& svg, double top) const {
  forEachTick(0, top, std::max(1.0, tickDistance(top)), [&](double at, const std::string& label) {
    append(svg, R"(<path class="grid" d="M)", kLeft, ' ', yAt(at), 'H', kRight, "\"/><text x=\"",
           kLeft - 6, "\" y=\"", yAt(at), R"(" dy="4" text-anchor="end">)", label, "</text>\n");
  });
  forEachTick(low_, high_, tickDistance(high_ - low_), [&](double at, const std::string& label) {
    append(svg, R"(<path class="grid" d="M)", xAt(at), ' ', kBottom, "v5\"/><text x=\"", xAt(at),
           "\" y=\"", kBottom + 18, R"(" text-anchor="middle">)", label, "</text>\n");
  });
  append(svg, "<text x=\"", xAt(0.5), R"(" y="294" text-anchor="middle">)", Markup{x_label_},
         "</text>\n<text transform=\"translate(13 ", yAt(0.5),
         R"svg() rotate(-90)" text-anchor="middle">)svg", Markup{y_label_}, "</text>\n");
}

}  // namespace prefilter
