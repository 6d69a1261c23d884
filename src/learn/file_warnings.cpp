#include "learn/file_warnings.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "base/text.h"
#include "search/settings.h"

namespace prefilter {
namespace {

constexpr std::uint64_t kHugeIdXmlHits = 3'000'000;
// A few spectra of another activation are no reason to search again.
constexpr std::size_t kSpectraPerStrayActivation = 20;

void checkSpectra(const std::string& path, const SpectrumCounts& counts, const Warn& warn) {
  if (counts.searched == 0) warn(concat("'", path, "' has no MS2 spectra that can be searched"));
  if (counts.with_wrong_length > 0) {
    warn(concat("'", path, "' may be damaged: ", counts.with_wrong_length,
                " spectra have another number of peaks than they state"));
  }
  const auto ofThoseSearched = [&](std::size_t spectra) {
    return concat(spectra, " of the ", counts.searched, " spectra searched in '", path, "' ");
  };
  if (counts.negative > 0) {
    warn(ofThoseSearched(counts.negative) +
         "have negative polarity, but all ions are taken as positive; their hits are not to be "
         "trusted");
  }
  if (counts.by_other_methods > 0) {
    warn(ofThoseSearched(counts.by_other_methods) +
         "are UVPD, other photodissociation, NETD or plasma desorption, whose ions the tool does "
         "not know; check -fragment:ion_types");
  }
}

/// Warns if neither of the two series that an activation mainly gives is searched.
void checkIonTypes(const std::string& path, const SpectrumCounts& counts,
                   const FragmentOptions& fragment, const Warn& warn) {
  const auto check = [&](std::size_t spectra, std::string_view methods, Activation activation) {
    const std::span<const IonType> given = mainIonTypesOf(activation);
    const bool is_searched = std::ranges::find_first_of(given, fragment.ion_types) != given.end();
    if (is_searched || spectra * kSpectraPerStrayActivation <= counts.searched) return;
    warn(concat(spectra, " of the ", counts.searched, " spectra searched in '", path, "' are ",
                methods, ", but their ", kIonTypes.nameOf(given.front()), " and ",
                kIonTypes.nameOf(given.back()),
                " ions are not matched; change -fragment:ion_types, or set "
                "-fragment:ion_types_by_activation"));
  };
  check(counts.by_collision, "CID or HCD", Activation::kCollision);
  check(counts.by_electrons, "ETD, ECD or EThcD", Activation::kElectron);
}

}  // namespace

void checkSpectraFile(const std::string& path, const SpectrumCounts& counts,
                      const FragmentOptions& fragment, const Warn& warn) {
  checkSpectra(path, counts, warn);
  if (!fragment.by_activation) checkIonTypes(path, counts, fragment, warn);
}

void checkHitFile(const std::string& path, std::uint64_t hits, const Warn& warn) {
  if (hits <= kHugeIdXmlHits) return;
  warn(concat("'", path, "' will hold over ", kHugeIdXmlHits,
              " hits in gigabytes of XML, which few tools can load; -out_tsv suits deep lists"));
}

}  // namespace prefilter
