#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "candidates/alphabet.h"
#include "candidates/occurrence.h"

namespace prefilter {

struct FormLimits {
  std::size_t max_variable_modifications = 2;
  /// At least 1. Forms with fewer modifications come first, and so are the ones kept.
  std::size_t max_forms = 4096;
};

/// Lists the modified forms of peptides. It spells a stretch of a chain once, and for each form
/// changes only the symbols that differ. Each thread needs its own.
class FormGenerator {
 public:
  FormGenerator(const Alphabet& alphabet, const FormLimits& limits)
      : alphabet_(alphabet), limits_(limits) {}

  /// `stretch` must last until the next call.
  void cover(std::string_view stretch);

  /// Calls `visit(symbols, mass)` for each form of a peptide that points into the stretch.
  /// Returns false if the limit left some out.
  template <typename Visit>
  bool generate(const Occurrence& peptide, Visit visit) {
    const auto begin = static_cast<std::size_t>(peptide.residues.data() - stretch_.data());
    const std::span<Symbol> symbols(&symbols_[begin], peptide.residues.size() + 2);
    const Site first{&symbols.front(),
                     &alphabet_.nTerminus(peptide.residues.front(), peptide.starts_protein)};
    const Site last{&symbols.back(),
                    &alphabet_.cTerminus(peptide.residues.back(), peptide.ends_protein)};
    // The termini borrow the places of the peptide's neighbours.
    const Symbol before = std::exchange(*first.symbol, first.choices->standard);
    const Symbol after = std::exchange(*last.symbol, last.choices->standard);
    const auto visitForm = [&](Mass mass) { visit(std::span<const Symbol>(symbols), mass); };

    bool is_whole = true;
    visitForm(peptide.mass);
    if (peptide.variable_sites > 0) {
      gatherSites(first, begin, begin + peptide.residues.size(), last);
      forms_left_ = limits_.max_forms - 1;
      const std::size_t most = std::min(limits_.max_variable_modifications, sites_.size());
      for (std::size_t count = 1; is_whole && count <= most; ++count) {
        is_whole = place(count, sites_, peptide.mass, visitForm);
      }
    }
    *first.symbol = before;
    *last.symbol = after;
    return is_whole;
  }

 private:
  struct Site {
    Symbol* symbol;
    const Alphabet::Choices* choices;
  };

  void gatherSites(Site n_terminus, std::size_t begin, std::size_t end, Site c_terminus) {
    sites_.clear();
    if (!n_terminus.choices->variable.empty()) sites_.push_back(n_terminus);
    for (std::size_t i = sites_before_[begin]; i < sites_before_[end]; ++i) {
      sites_.push_back(stretch_sites_[i]);
    }
    if (!c_terminus.choices->variable.empty()) sites_.push_back(c_terminus);
  }

  /// Puts `count` more modifications on the sites, in every way, and takes them off again.
  template <typename Visit>
  bool place(std::size_t count, std::span<const Site> sites, Mass mass, const Visit& visit) {
    for (; sites.size() >= count; sites = sites.subspan(1)) {
      const auto [symbol, choices] = sites.front();
      for (const Symbol modified : choices->variable) {
        if (forms_left_ == 0) return false;
        const Mass shifted = mass + alphabet_.mass(modified) - alphabet_.mass(choices->standard);
        *symbol = modified;
        bool is_whole = true;
        if (count > 1) {
          is_whole = place(count - 1, sites.subspan(1), shifted, visit);
        } else {
          --forms_left_;
          visit(shifted);
        }
        *symbol = choices->standard;
        if (!is_whole) return false;
      }
    }
    return true;
  }

  const Alphabet& alphabet_;
  FormLimits limits_;
  std::string_view stretch_;
  /// The stretch's standard symbols, between two spare ones.
  std::vector<Symbol> symbols_;
  /// The stretch's variable residues, and how many of them lie before each position.
  std::vector<Site> stretch_sites_;
  std::vector<std::uint32_t> sites_before_;
  /// The peptide's variable sites.
  std::vector<Site> sites_;
  std::size_t forms_left_ = 0;
};

}  // namespace prefilter
