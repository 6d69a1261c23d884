#include "learn/link_findings.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string_view>

#include "base/text.h"
#include "learn/findings.h"
#include "statistics/link_error_rates.h"

namespace prefilter {
namespace {

/// Empty if so many spectra can show the FDR.
std::string whyTooFew(std::size_t spectra, double fdr) {
  if (fdr == 0) return ", which no number of spectra can show";
  const double fewest = std::ceil(1 / fdr);
  if (static_cast<double>(spectra) >= fewest) return "";
  return concat(", which takes at least ", withDecimals(fewest, 0), " spectra to show");
}

/// A group that misses the FDR narrowly has a warning of its own, even if the other passes.
void checkAcceptedLinks(const FirstLinks& firsts, double fdr, std::vector<std::string>& warnings) {
  const std::string level = concat(" was accepted at ", asPercent(fdr), " FDR");
  bool has_any = false;
  for (const bool is_within_protein : {true, false}) {
    const LinkGroup group{is_within_protein, LinkLevel::kSpectra};
    const std::optional<double> nearest = nearestFdr(firsts, group, fdr);
    const std::size_t spectra = countAccepted(firsts, group, nearest.value_or(fdr));
    has_any = has_any || spectra > 0;
    if (!nearest) continue;
    warnings.push_back(concat(
        "no cross-link ", is_within_protein ? "within a protein" : "between proteins", level,
        whyTooFew(spectra, fdr), "; -crosslink:fdr ", *nearest, " accepts ", spectra, " spectra"));
  }
  if (has_any) return;
  const auto likely = static_cast<std::size_t>(std::ranges::count_if(firsts, &FirstLink::mayPass));
  const std::string why = likely > 0 ? whyTooFew(likely, fdr) : "";
  warnings.push_back(concat(
      "no cross-link", level, why, why.empty() ? "" : concat(" (", likely, " scored above chance)"),
      "; check -crosslink:linker, the database, the enzyme, both tolerances, and that no fixed "
      "modification takes the linker's sites"));
}

/// The checks of any search. Most spectra of a good run have no link, so where some are likely,
/// only those count. Otherwise all do, and the peaks may tell why the search failed.
std::vector<std::string> usualWarnings(const LinkEvidence& run, const Settings& settings,
                                       const Chemistry& chemistry, double fdr) {
  FirstHits hits;
  for (const FirstLink& first : run.firsts) {
    const bool is_likely = run.has_decoys
                               ? first.passes(LinkLevel::kSpectra, std::max(fdr, kLoosestLinkFdr))
                               : first.mayPass();
    if (is_likely) hits.emplace_back(first.hit).q_value = 0;
  }
  const std::size_t searched = hits.empty() ? run.spectra_searched : hits.size();
  if (hits.empty()) std::ranges::transform(run.firsts, std::back_inserter(hits), &FirstLink::hit);
  return warningsAbout({hits, {}, searched, run.has_decoys, run.signs}, settings, chemistry);
}

}  // namespace

std::string asPercent(double fdr) { return concat(static_cast<float>(100 * fdr), '%'); }

std::vector<std::string> warningsAboutLinks(const LinkEvidence& run, const Settings& settings,
                                            const Chemistry& chemistry, double fdr) {
  // The file's own warning says why.
  if (run.spectra_searched == 0) return {};
  std::vector<std::string> warnings;
  if (run.has_decoys) {
    checkAcceptedLinks(run.firsts, fdr, warnings);
  } else {
    warnings.emplace_back(
        "without decoys no cross-link has an error rate, and every q-value is 1; leave out "
        "-decoys:mode off");
  }
  std::ranges::move(usualWarnings(run, settings, chemistry, fdr), std::back_inserter(warnings));
  return warnings;
}

}  // namespace prefilter
