#include "matches/notation.h"

#include <cctype>
#include <vector>

#include "base/text.h"

namespace prefilter {
namespace {

/// Appends OpenMS's ".(Acetyl)PEM(Oxidation)K" with square brackets. `other` writes the residues,
/// and the dots of the termini.
template <typename Other>
void appendBracketed(std::string& text, std::string_view sequence, Other other) {
  int depth = 0;
  for (const char& c : sequence) {
    if (c == '(' || c == '[') {
      text += depth++ == 0 ? '[' : c;
    } else if (c == ')' || c == ']') {
      text += --depth == 0 ? ']' : c;
    } else if (depth > 0) {
      text += c;
    } else {
      other(c, &c == sequence.data());
    }
  }
}

}  // namespace

std::string signedDaltons(double daltons) {
  return concat(daltons > 0 ? "+" : "", withDecimals(daltons, 4));
}

void appendProForma(std::string& text, const Match& match, const PeptideDescription& peptide) {
  if (match.shift == 0 && peptide.sequence.size() == match.peptide.length()) {
    text += peptide.sequence;
    return;
  }
  const std::string shift = match.shift == 0 ? "" : concat('[', signedDaltons(match.shift), ']');
  if (!shift.empty() && !match.shift_site) append(text, shift, '?');
  int residues = 0;
  appendBracketed(text, peptide.sequence, [&](char c, bool is_first) {
    if (c == '.' ? !is_first : residues == 0 && !is_first) text += '-';
    if (c == '.') return;
    text += c;
    if (residues++ == match.shift_site) text += shift;
  });
}

std::string proForma(const Match& match, const PeptideDescription& peptide) {
  std::string text;
  appendProForma(text, match, peptide);
  return text;
}

void appendWithFlanks(std::string& text, const Match& match, const PeptideDescription& peptide,
                      const Alphabet& alphabet) {
  const auto flank = [](char residue) { return residue == kChainEnd ? '-' : residue; };
  const std::span<const Symbol> symbols = match.peptide.symbols;
  const auto appendTag = [&](std::size_t site, std::string_view start, auto is_readable) {
    if (!alphabet.isModified(symbols[site])) return;
    const std::vector<const Modification*> stack = alphabet.modificationsAt(symbols, site);
    if (stack.empty()) return;
    const std::string& title = stack.front()->title;
    const bool has_name =
        stack.size() == 1 && !title.empty() && std::ranges::all_of(title, is_readable);
    append(text, start, has_name ? title : signedMass(massOf(stack)), ']');
  };
  const auto isOfWord = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };

  append(text, flank(peptide.evidence.front().before), '.');
  appendTag(0, "n[", isOfWord);
  for (std::size_t site = 0; const char residue : match.spelling.residues) {
    text += residue;
    appendTag(++site, "[", [](char c) { return c != ']'; });
  }
  appendTag(symbols.size() - 1, "c[", isOfWord);
  append(text, '.', flank(peptide.evidence.front().after));
}

std::string siteProbabilities(const Match& match, const Alphabet& alphabet) {
  std::string text;
  // An amine that was left free for a linker has no name.
  std::vector<SiteProbability> named = match.sites;
  std::erase_if(named, [&](const SiteProbability& at) { return !alphabet.isModified(at.symbol); });
  appendJoined(text, named, ";", [&](const SiteProbability& at) {
    const std::string_view label = alphabet.label(at.symbol);
    if (label.starts_with('.')) {
      return concat(at.site == 0 ? 'N' : 'C', "-term", label.substr(1), '=', at.probability);
    }
    return concat(match.spelling.residues[at.site - 1], at.site, label, '=', at.probability);
  });
  return text;
}

std::optional<float> localizationProbability(const Match& match) {
  std::optional<float> least;
  for (const SiteProbability& at : match.sites) {
    if (match.peptide.symbols[at.site] != at.symbol) continue;
    least = std::min(least.value_or(1), at.probability);
  }
  return least;
}

}  // namespace prefilter
