#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "options/chemistry/modification_names.h"
#include "python/bindings.h"

namespace prefilter {
namespace {

using Elements = std::map<std::string, std::vector<std::pair<double, double>>>;
using Entries =
    std::vector<std::tuple<std::string, std::string, std::string, int, double, int, double>>;

std::optional<ChemistryCatalogue>& keptCatalogue() {
  static std::optional<ChemistryCatalogue> catalogue;
  return catalogue;
}

std::vector<std::size_t> cutsByPython(const std::string& rule, const std::string& text) {
  const nb::gil_scoped_acquire gil;
  return nb::cast<std::vector<std::size_t>>(
      nb::module_::import_("peptideprefilter._chemistry").attr("find_cuts")(rule, text));
}

/// Only the first call counts, since searches read the catalogue without a lock.
void setCatalogue(const Elements& elements,
                  const std::map<char, ChemistryCatalogue::Formula>& amino_acids,
                  const Entries& unimod, const std::map<std::string, std::string>& enzymes) {
  if (keptCatalogue()) return;
  ChemistryCatalogue catalogue{{}, amino_acids, {}, enzymes, cutsByPython};
  for (const auto& [symbol, isotopes] : elements) {
    for (const auto& [daltons, abundance] : isotopes)
      catalogue.elements[symbol].push_back({daltons, abundance});
  }
  for (const auto& [name, title, description, accession, daltons, nitrogens, loss] : unimod) {
    catalogue.unimod.push_back({name, title, description, accession, daltons, nitrogens, loss});
  }
  keptCatalogue() = std::move(catalogue);
}

std::vector<std::tuple<std::string, int, double>> lookUp(std::string_view words) {
  std::vector<std::tuple<std::string, int, double>> found;
  for (const UniModEntry* const entry : lookUpModifications(words, pyOpenMsCatalogue()))
    found.emplace_back(entry->name, entry->accession, entry->daltons);
  return found;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-unchecked-optional-access): it throws if Python has not filled it
const ChemistryCatalogue& pyOpenMsCatalogue() { return keptCatalogue().value(); }

void bindChemistry(nb::module_& module) {
  module.def("set_catalogue", setCatalogue);
  module.def("look_up_modifications", lookUp);
}

}  // namespace prefilter
