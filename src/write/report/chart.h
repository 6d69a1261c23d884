#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace prefilter {

/// Counts over equal steps of one axis, drawn as filled outlines in inline SVG.
class Chart {
 public:
  /// The axis is cut into `steps` from `low` to `high`.
  Chart(std::string x_label, std::string y_label, double low, double high, std::size_t steps);

  /// Adds a histogram. `style` is its name in the legend and its class in the page's style sheet.
  /// Values beyond the axis are left out.
  void addHistogram(std::string_view style, const std::vector<double>& values);
  /// The same, but each step also counts the values below it.
  void addCumulative(std::string_view style, const std::vector<double>& values);

  [[nodiscard]] std::string svg() const;

 private:
  struct Series {
    std::string style;
    std::vector<double> counts;
  };

  void drawAxes(std::string& svg, double top) const;

  std::string x_label_;
  std::string y_label_;
  double low_;
  double high_;
  std::size_t steps_;
  std::vector<Series> series_;
};

}  // namespace prefilter
