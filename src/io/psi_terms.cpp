#include "io/psi_terms.h"

#include <algorithm>
#include <filesystem>
#include <span>

#include "base/text.h"

namespace prefilter {

FormatTerms formatTermsOf(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (!std::ranges::search(name, std::string_view(".MGF"), {}, upperCase).empty()) {
    return {{"MS:1001062", "Mascot MGF format"},
            {"MS:1000774", "multiple peak list nativeID format"}};
  }
  return {{"MS:1000584", "mzML format"}, {"MS:1001530", "mzML unique identifier"}};
}

std::string uriOf(const std::string& path) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  const bool has_folder = path.find('/') != std::string::npos;
  std::string uri = has_folder ? "file://" : "";
  for (const char c : has_folder ? std::filesystem::absolute(path).string() : path) {
    const bool is_letter = upperCase(c) >= 'A' && upperCase(c) <= 'Z';
    if (is_letter || std::string_view("0123456789/._~-").find(c) != std::string_view::npos) {
      uri += c;
    } else {
      const auto byte = static_cast<unsigned char>(c);
      append(uri, '%', kDigits[byte / 16], kDigits[byte % 16]);
    }
  }
  return uri;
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
