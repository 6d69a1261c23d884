#include "write/exchange/psi_terms.h"

#include <algorithm>
#include <filesystem>
#include <span>

#include "base/list_item.h"
#include "base/text.h"

namespace prefilter {

std::optional<PsiTerm> enzymeTermOf(std::string_view name) {
  static constexpr auto kEnzymes = std::to_array<PsiTerm>({
      {"MS:1001251", "Trypsin"},
      {"MS:1001303", "Arg-C"},
      {"MS:1001304", "Asp-N"},
      {"MS:1001305", "Asp-N_ambic"},
      {"MS:1001306", "Chymotrypsin"},
      {"MS:1001307", "CNBr"},
      {"MS:1001308", "Formic_acid"},
      {"MS:1001309", "Lys-C"},
      {"MS:1001310", "Lys-C/P"},
      {"MS:1001311", "PepsinA"},
      {"MS:1001312", "TrypChymo"},
      {"MS:1001313", "Trypsin/P"},
      {"MS:1001314", "V8-DE"},
      {"MS:1001315", "V8-E"},
      {"MS:1001915", "leukocyte elastase"},
      {"MS:1001916", "proline endopeptidase"},
      {"MS:1001917", "glutamyl endopeptidase"},
      {"MS:1001918", "2-iodobenzoate"},
      {"MS:1001955", "no cleavage"},
      {"MS:1001956", "unspecific cleavage"},
      {"MS:1003093", "Lys-N"},
  });
  const auto* const term = std::ranges::find(kEnzymes, name, &PsiTerm::name);
  return term == kEnzymes.end() ? std::nullopt : std::optional(*term);
}

FormatTerms formatTermsOf(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  constexpr PsiTerm kScanNumbers{"MS:1000776", "scan number only nativeID format"};
  const std::string extension = std::filesystem::path(name).extension();
  if (equalIgnoringCase(extension, ".d"))
    return {{"MS:1002817", "Bruker TDF format"}, {"MS:1002818", "Bruker TDF nativeID format"}};
  if (equalIgnoringCase(extension, ".raw"))
    return {{"MS:1000563", "Thermo RAW format"}, {"MS:1000768", "Thermo nativeID format"}};
  if (containsIgnoringCase(name, ".mzXML"))
    return {{"MS:1000566", "ISB mzXML format"}, kScanNumbers};
  if (containsIgnoringCase(name, ".ms2") && !containsIgnoringCase(name, ".mzML") &&
      !containsIgnoringCase(name, ".mgf"))
    return {{"MS:1001466", "MS2 format"}, kScanNumbers};
  if (containsIgnoringCase(name, ".mgf")) {
    return {{"MS:1001062", "Mascot MGF format"},
            {"MS:1000774", "multiple peak list nativeID format"}};
  }
  return {{"MS:1000584", "mzML format"}, {"MS:1001530", "mzML unique identifier"}};
}

std::string fullPathOf(const std::string& path, const Job& job) {
  return job.shownPath(std::filesystem::absolute(path));
}

std::string urlOf(const std::string& path, const Job& job) {
  const std::string full_path = fullPathOf(path, job);
  std::string url = full_path.starts_with('/') ? "file://" : "file:///";
  for (const char c : full_path) {
    if (isLetter(c) || std::string_view("0123456789/._~-").find(c) != std::string_view::npos) {
      url += c;
    } else {
      url += percentEncoded(c);
    }
  }
  return url;
}

std::vector<PlacedModification> modificationsOf(const Match& match, const Alphabet& alphabet) {
  std::vector<PlacedModification> placed;
  if (match.shift != 0 && !match.shift_site) placed.push_back({std::nullopt, match.shift});
  const std::span<const Symbol> symbols = match.peptide.symbols;
  for (std::size_t site = 0; site < symbols.size(); ++site) {
    for (const Modification* const one : alphabet.modificationsAt(symbols, site)) {
      placed.push_back({site, toDaltons(one->delta), one->accession, one->title});
    }
    if (match.shift_site && site == *match.shift_site + 1U) placed.push_back({site, match.shift});
  }
  return placed;
}

}  // namespace prefilter
