#include "candidates/form_generator.h"

namespace prefilter {

void FormGenerator::cover(std::string_view stretch) {
  stretch_ = stretch;
  symbols_.resize(stretch.size() + 2);
  sites_before_.resize(stretch.size() + 1);
  stretch_sites_.clear();
  Symbol* symbol = symbols_.data();
  std::uint32_t* sites_before = sites_before_.data();
  std::uint32_t sites = 0;
  for (const char letter : stretch) {
    const Alphabet::Choices& choices = alphabet_.residue(letter);
    *++symbol = choices.standard;
    if (!choices.variable.empty()) {
      stretch_sites_.push_back({symbol, &choices});
      ++sites;
    }
    *++sites_before = sites;
  }
}

}  // namespace prefilter
