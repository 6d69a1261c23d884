// What the writers of mzIdentML, mzTab and pepXML share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "identify/rank/matches.h"

namespace prefilter {

/// A term of the PSI-MS vocabulary.
struct PsiTerm {
  std::string_view accession;
  std::string_view name;
};

inline constexpr PsiTerm kSoftwareTerm{"MS:1000799", "custom unreleased software tool"};
inline constexpr PsiTerm kEngineScoreTerm{"MS:1001153", "search engine specific score"};

struct FormatTerms {
  PsiTerm file;
  PsiTerm native_ids;
};

/// By the file's name.
FormatTerms formatTermsOf(std::string_view path);

/// A file: URI, or a relative reference for a name without a folder.
std::string uriOf(const std::string& path);

/// A modification of a match, or its shift.
struct PlacedModification {
  /// 0 for the N-terminus, then the residues, and then the C-terminus. None for a shift that no ion
  /// has.
  std::optional<std::size_t> site;
  double daltons = 0;
  /// UniMod's. 0 and empty for a bare mass.
  int accession = 0;
  std::string_view title{};
};

/// Ascending by site, with any that has none first.
std::vector<PlacedModification> modificationsOf(const Match& match, const Alphabet& alphabet);

/// The residue beside a peptide, or '-' at the end of a protein.
constexpr char flankOf(char residue) { return residue == kChainEnd ? '-' : residue; }

}  // namespace prefilter
