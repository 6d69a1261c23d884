#include "write/exchange/pepxml_modifications.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/mass.h"
#include "base/text.h"
#include "write/escaping.h"

namespace prefilter {
namespace {

using Site = Modification::Site;
/// The modifications on one site.
using Stack = std::vector<const Modification*>;

// pepXML weighs a terminus with its H or OH.
constexpr double kHydroxylDaltons = 17.002'739'652;

std::string residueMass(char residue, Mass added, const Chemistry& chemistry) {
  return withDecimals(toDaltons(chemistry.residue_masses[letterIndex(residue)] + added), 6);
}

std::string terminusMass(Site site, Mass added) {
  return withDecimals(
      toDaltons(added) + (site == Site::kNTerminus ? kHydrogenDaltons : kHydroxylDaltons), 6);
}

/// A terminal_modification cannot name a residue, so one that does is written as that residue's.
bool namesResidue(const Stack& stack) {
  return std::ranges::any_of(
      stack, [](const Modification* one) { return one->residue != Modification::kAnyResidue; });
}

std::string titlesOf(const Stack& stack) {
  return joined(stack, " + ", [](const Modification* one) {
    return one->title.empty() ? signedMass(one->delta) : one->title;
  });
}

std::vector<Symbol> symbolsOf(const SiteChoices& choices) {
  std::vector<Symbol> symbols(1 + choices.variable().size(), choices.standard);
  std::ranges::copy(choices.variable(), symbols.begin() + 1);
  return symbols;
}

struct Terminus {
  Site site;
  bool of_protein;

  [[nodiscard]] char letter() const { return site == Site::kNTerminus ? 'n' : 'c'; }
  [[nodiscard]] std::string name() const {
    return concat(of_protein ? "Protein " : "", upperCase(letter()), "-term");
  }
  [[nodiscard]] const SiteChoices& choicesIn(const Channel& channel, char residue) const {
    const auto& termini = site == Site::kNTerminus ? channel.n_termini : channel.c_termini;
    return termini[of_protein ? 1 : 0][letterIndex(residue)];
  }
};

/// Gathers the declarations. Of those with one site and mass, the first stands.
class Declarations {
 public:
  explicit Declarations(const SearchSpace& space)
      : alphabet_(space.alphabet), chemistry_(space.chemistry) {}

  /// A stack is declared as one modification. Readers would take its parts for alternatives.
  void addResidue(const Channel& channel, char letter) {
    for (const Symbol symbol : symbolsOf(channel.residues[letterIndex(letter)])) {
      const Stack stack = stackOf(symbol);
      if (stack.empty() || !isNew(Site::kResidue, letter, massOf(stack))) continue;
      append(of_residues_, "<aminoacid_modification aminoacid=\"", letter, '"',
             attributes(massOf(stack), stack != fixedOn(letter), titlesOf(stack), concat(letter),
                        residueMass(letter, massOf(stack), chemistry_)),
             "/>\n");
    }
  }

  void addTerminus(const Channel& channel, Terminus terminus, char letter) {
    const auto [site, of_protein] = terminus;
    for (const Symbol symbol : symbolsOf(terminus.choicesIn(channel, letter))) {
      const Stack stack = stackOf(symbol);
      if (namesResidue(stack)) {
        for (const Symbol residue : symbolsOf(channel.residues[letterIndex(letter)]))
          addTerminalResidue(terminus, symbol, letter, residue);
      } else if (!stack.empty() && isNew(site, Modification::kAnyResidue, massOf(stack))) {
        // Readers put a fixed one on every peptide, so one that only some have is not called so.
        // Nor is one of the C-terminus, which OpenMS 2.6 would take for another.
        const bool is_variable = of_protein || site == Site::kCTerminus ||
                                 !isStandardEverywhere(symbol, [&](const Channel& one) {
                                   return terminus.choicesIn(one, letter).standard;
                                 });
        append(of_termini_, "<terminal_modification terminus=\"", terminus.letter(), '"',
               attributes(massOf(stack), is_variable, titlesOf(stack), terminus.name(),
                          terminusMass(site, massOf(stack))),
               " protein_terminus=\"", of_protein ? 'Y' : 'N', "\"/>\n");
      }
    }
  }

  /// The schema wants those of residues first.
  [[nodiscard]] std::string xml() const { return of_residues_ + of_termini_; }

 private:
  /// Readers leave the residue its fixed modifications, so the difference counts from those, as
  /// Comet's does.
  void addTerminalResidue(Terminus terminus, Symbol symbol, char letter, Symbol residue) {
    const std::array peptide = terminus.site == Site::kNTerminus
                                   ? std::array{symbol, residue, residue}
                                   : std::array{residue, residue, symbol};
    const Stack on_residue = alphabet_.modificationsAt(peptide, 1);
    const Stack fixed = fixedOn(letter);
    Stack named = stackOf(symbol);
    const Mass added = massOf(named) + massOf(on_residue);
    if (!isNew(terminus.site, letter, added)) return;

    // OpenMS takes a description that is UniMod's name at its word, whatever the difference.
    std::string replaced;
    if (on_residue != fixed) {
      named.insert(named.end(), on_residue.begin(), on_residue.end());
      if (!fixed.empty()) replaced = " in place of " + titlesOf(fixed);
    }
    append(of_residues_, "<aminoacid_modification aminoacid=\"", letter, '"',
           attributes(added - massOf(fixed), /*is_variable=*/true, titlesOf(named) + replaced,
                      concat(terminus.name(), ' ', letter), residueMass(letter, added, chemistry_)),
           terminus.of_protein ? " protein" : " peptide", "_terminus=\"", terminus.letter(),
           "\"/>\n");
  }

  static std::string attributes(Mass difference, bool is_variable, std::string_view titles,
                                std::string_view site, std::string_view mass) {
    return concat(" massdiff=\"", toDaltons(difference), "\" variable=\"", is_variable ? 'Y' : 'N',
                  "\" description=\"", Markup{titles}, " (", site, ")\" mass=\"", mass, '"');
  }

  template <typename StandardIn>
  [[nodiscard]] bool isStandardEverywhere(Symbol symbol, StandardIn standard_in) const {
    return std::ranges::all_of(alphabet_.channels(), [&](const Channel& channel) {
      return standard_in(channel) == symbol;
    });
  }

  /// What is declared as fixed: nothing, if the label channels differ in the residue.
  [[nodiscard]] Stack fixedOn(char letter) const {
    const auto standardIn = [&](const Channel& channel) {
      return channel.residues[letterIndex(letter)].standard;
    };
    const Symbol symbol = standardIn(alphabet_.channels().front());
    return isStandardEverywhere(symbol, standardIn) ? stackOf(symbol) : Stack{};
  }

  [[nodiscard]] Stack stackOf(Symbol symbol) const {
    return alphabet_.modificationsAt({&symbol, 1}, 0);
  }

  bool isNew(Site site, char letter, Mass added) {
    return declared_.emplace(site, letter, added).second;
  }

  const Alphabet& alphabet_;
  const Chemistry& chemistry_;
  std::set<std::tuple<Site, char, Mass>> declared_;
  std::string of_residues_;
  std::string of_termini_;
};

}  // namespace

std::string declaredModifications(const SearchSpace& space) {
  std::string letters;
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    // OpenMS refuses any modification on J.
    if (space.alphabet.hasMass(letter) && letter != 'J') letters += letter;
  }
  // Readers take the first declaration of a mass, so the narrower rules come later.
  Declarations declarations(space);
  for (const Channel& channel : space.alphabet.channels()) {
    for (const char letter : letters) declarations.addResidue(channel, letter);
  }
  for (const bool of_protein : {false, true}) {
    for (const Site site : {Site::kNTerminus, Site::kCTerminus}) {
      for (const Channel& channel : space.alphabet.channels()) {
        for (const char letter : letters)
          declarations.addTerminus(channel, {site, of_protein}, letter);
      }
    }
  }
  return declarations.xml();
}

void appendModificationInfo(std::string& xml, const Match& match, const SearchSpace& space) {
  const std::span<const Symbol> symbols = match.peptide.symbols;
  const std::size_t length = match.peptide.length();
  std::map<std::size_t, Mass> added;
  for (std::size_t site = 0; site < symbols.size(); ++site) {
    const Stack stack = space.alphabet.modificationsAt(symbols, site);
    if (stack.empty()) continue;
    added[namesResidue(stack) ? std::clamp<std::size_t>(site, 1, length) : site] += massOf(stack);
  }
  if (added.empty()) return;
  xml += "<modification_info";
  if (const auto n = added.extract(0))
    append(xml, " mod_nterm_mass=\"", terminusMass(Site::kNTerminus, n.mapped()), '"');
  if (const auto c = added.extract(length + 1))
    append(xml, " mod_cterm_mass=\"", terminusMass(Site::kCTerminus, c.mapped()), '"');
  xml += '>';
  for (const auto& [site, mass] : added) {
    append(xml, "<mod_aminoacid_mass position=\"", site, "\" mass=\"",
           residueMass(match.spelling.residues[site - 1], mass, space.chemistry), "\"/>");
  }
  xml += "</modification_info>";
}

}  // namespace prefilter
