#include "io/file_warnings.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "base/text.h"

namespace prefilter {
namespace {

constexpr std::uint64_t kHugeIdXmlHits = 3'000'000;
// A few spectra of another activation are no reason to search again.
constexpr std::size_t kSpectraPerStrayActivation = 20;

}  // namespace

void FileWarnings::add(const Results& results) {
  const FilePart& part = results.part;
  if (part.is_first) {
    counts_ = {};
    hits_ = 0;
  }
  counts_ += part.counts;
  const bool was_huge = hits_ > kHugeIdXmlHits;
  for (const MatchList& matches : results.matches) hits_ += matches.size();
  if (!was_huge && hits_ > kHugeIdXmlHits && !job_.idxml_paths.empty()) {
    warn_(concat("'", job_.idxml_paths[part.file], "' will hold over ", kHugeIdXmlHits,
                 " hits in gigabytes of XML, which few tools can load; -out_tsv suits deep lists"));
  }
  if (!part.is_last) return;
  checkSpectra(job_.spectra_paths[part.file]);
  if (!job_.settings.fragment.by_activation) checkIonTypes(job_.spectra_paths[part.file]);
}

void FileWarnings::checkSpectra(const std::string& path) const {
  if (counts_.searched == 0) warn_(concat("'", path, "' has no MS2 spectra that can be searched"));
  if (counts_.with_wrong_length > 0) {
    warn_(concat("'", path, "' may be damaged: ", counts_.with_wrong_length,
                 " spectra have another number of peaks than they state"));
  }
  const auto ofThoseSearched = [&](std::size_t spectra) {
    return concat(spectra, " of the ", counts_.searched, " spectra searched in '", path, "' ");
  };
  if (counts_.negative > 0) {
    warn_(ofThoseSearched(counts_.negative) +
          "have negative polarity, but all ions are taken as positive; their hits are not to be "
          "trusted");
  }
  if (counts_.by_other_methods > 0) {
    warn_(ofThoseSearched(counts_.by_other_methods) +
          "are UVPD, other photodissociation, NETD or plasma desorption, whose ions the tool does "
          "not "
          "know; check -fragment:ion_types");
  }
}

/// Warns if neither of the two series that an activation mainly gives is searched.
void FileWarnings::checkIonTypes(const std::string& path) const {
  const auto check = [&](std::size_t spectra, std::string_view methods, Activation activation) {
    const std::span<const IonType> given = mainIonTypesOf(activation);
    const bool is_searched =
        std::ranges::find_first_of(given, job_.settings.fragment.ion_types) != given.end();
    if (is_searched || spectra * kSpectraPerStrayActivation <= counts_.searched) return;
    warn_(concat(spectra, " of the ", counts_.searched, " spectra searched in '", path, "' are ",
                 methods, ", but their ", kIonTypes.nameOf(given.front()), " and ",
                 kIonTypes.nameOf(given.back()),
                 " ions are not matched; change -fragment:ion_types, or set "
                 "-fragment:ion_types_by_activation"));
  };
  check(counts_.by_collision, "CID or HCD", Activation::kCollision);
  check(counts_.by_electrons, "ETD, ECD or EThcD", Activation::kElectron);
}

}  // namespace prefilter
