#include "write/crosslinks/link_figures.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "write/escaping.h"
#include "write/report/axis.h"
#include "write/report/spectrum_plot.h"
#include "write/tables/link_table.h"

namespace prefilter {
namespace {

std::string pointAt(double x, double y) { return concat(pixels(x), ' ', pixels(y)); }

std::string_view styleOfSide(bool is_b) { return is_b ? "c-ion" : "n-ion"; }

MarkedPeak markOf(const LinkIon& ion) {
  std::string name = ion.is_of_b ? "β" : "α";
  if (ion.residues > 0) append(name, kIonTypes.nameOf(ion.type), ion.residues);
  if (ion.load != IonLoad::kPlain) name += ion.load == IonLoad::kPartner ? '*' : 's';
  const double mz = measuredMz(ion.peak);
  return {mz, ion.peak.intensity, styleOfSide(ion.is_of_b), name,
          concat(name, ", m/z ", withDecimals(mz, 4))};
}

/// The two sites lie one above the other.
void drawLinkedSequences(std::string& svg, const AnnotatedPair& pair,
                         const LinkablePeptides& peptides) {
  constexpr double kWidth = 492;
  constexpr double kFirstResidueX = 14;
  constexpr double kWidestLetter = 22;
  constexpr std::array kBaselines{-16.0, 26.0};
  std::array<LinkedDescription, 2> sides;
  sides[0].assign(pair.match, /*is_b=*/false, peptides);
  sides[1].assign(pair.match, /*is_b=*/true, peptides);
  double before = 0;
  double after = 0;
  for (const LinkedDescription& side : sides) {
    const double site = side.placed.site.value_or(0);
    before = std::max(before, site);
    after = std::max(after, static_cast<double>(side.peptide.length()) - site);
  }
  const double letter = std::min(kWidestLetter, kWidth / (before + after));
  const double link_x =
      kFirstResidueX + (kWidth - letter * (before + after)) / 2 + letter * (before + 0.5);
  append(svg, R"(<path class="peak" d="M)", pointAt(link_x, kBaselines[0] + 5), "V",
         kBaselines[1] - 15, "\"/>");

  for (std::size_t s = 0; s < sides.size(); ++s) {
    const LinkedDescription& side = sides[s];
    const auto xOf = [&](std::size_t residue) {
      return link_x + letter * (static_cast<double>(residue) - side.placed.site.value_or(0));
    };
    for (std::size_t i = 0; i < side.peptide.length(); ++i) {
      const bool is_modified = peptides.space().alphabet.isModified(side.peptide.symbols[i + 1]) ||
                               side.placed.mono_site == i;
      drawResidue(svg, side.spelling.residues[i], is_modified, xOf(i), kBaselines[s]);
    }
    for (const LinkIon& ion : pair.ions) {
      if (ion.is_of_b != (s == 1) || ion.residues == 0) continue;
      const bool from_n = holdsNTerminus(ion.type);
      const std::size_t bond = from_n ? ion.residues : side.peptide.length() - ion.residues;
      append(svg, "<path class=\"", styleOfSide(ion.is_of_b), "\" d=\"M",
             pointAt(xOf(bond) - letter / 2, kBaselines[s] - 5), from_n ? "v11h-5" : "v-11h5",
             "\"/>");
    }
  }
}

/// As "RPB1_YEAST" of "sp|P04050|RPB1_YEAST".
std::string_view shortName(std::string_view accession) {
  const std::string_view last = accession.substr(accession.rfind('|') + 1);
  return last.empty() ? accession : last;
}

}  // namespace

std::string pairPlot(const AnnotatedPair& pair, const LinkablePeptides& peptides) {
  std::string svg =
      "<svg viewBox=\"0 -38 520 268\" role=\"img\" aria-label=\"spectrum of a cross-link\">\n";
  drawLinkedSequences(svg, pair, peptides);
  std::vector<MarkedPeak> marks(pair.ions.size());
  std::ranges::transform(pair.ions, marks.begin(), markOf);
  drawPeaks(svg, pair.spectrum, marks);
  return svg + "\n</svg>\n";
}

std::string linkCircle(std::span<const std::size_t> proteins,
                       std::span<const std::array<Position, 2>> links,
                       const ProteinDatabase& database) {
  constexpr double kRadius = 150;
  // Each protein has a share of the circle by its length, after a gap that leaves its name room.
  constexpr double kGap = 0.09;
  double residues = 0;
  for (const std::size_t protein : proteins)
    residues += static_cast<double>(database.sequence(protein).size());
  const double per_residue =
      (2 * std::numbers::pi - kGap * static_cast<double>(proteins.size())) / residues;
  const auto onCircle = [](double angle, double radius) {
    return pointAt(radius * std::sin(angle), -radius * std::cos(angle));
  };

  std::string svg =
      "<svg viewBox=\"-260 -230 520 460\" role=\"img\" aria-label=\"links between proteins\">\n";
  std::map<std::size_t, double> starts;
  for (double start = kGap / 2; const std::size_t protein : proteins) {
    const double extent = per_residue * static_cast<double>(database.sequence(protein).size());
    const double degrees = (start + extent / 2) * 180 / std::numbers::pi;
    const bool is_left = degrees > 180;
    append(svg, R"(<path class="peak" stroke-width="8" d="M)", onCircle(start, kRadius + 4), 'A',
           kRadius + 4, ' ', kRadius + 4, " 0 ", extent > std::numbers::pi ? 1 : 0, " 1 ",
           onCircle(start + extent, kRadius + 4), "\"/><text transform=\"rotate(",
           withDecimals(is_left ? degrees + 90 : degrees - 90, 1), ")\" x=\"",
           is_left ? -kRadius - 12 : kRadius + 12,
           R"(" y="4" style="font-size: 10px" text-anchor=")", is_left ? "end" : "start", "\">",
           Markup{shortName(database.protein(protein).accession)}, "</text>\n");
    starts[protein] = start;
    start += extent + kGap;
  }
  for (const auto [one, other] : links) {
    const auto first = starts.find(database.proteinAt(one));
    const auto second = starts.find(database.proteinAt(other));
    if (first == starts.end() || second == starts.end()) continue;
    const auto endAt = [&](Position position, auto protein) {
      return onCircle(
          protein->second +
              per_residue * static_cast<double>(position - database.startOf(protein->first)),
          kRadius);
    };
    append(svg, R"(<path class="n-ion" opacity=".6" d="M)", endAt(one, first), "Q0 0 ",
           endAt(other, second), "\"/>\n");
  }
  return svg + "</svg>\n";
}

}  // namespace prefilter
