// The parts of the module. peptideprefilter/_core.pyi describes what they define.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <span>

#include "options/chemistry/chemistry_catalogue.h"

namespace prefilter {

namespace nb = nanobind;

/// Options, each with the words that follow it.
using NamedWords = std::vector<std::pair<std::string, std::vector<std::string>>>;

template <typename Number>
using Array = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <typename Number>
std::span<const Number> spanOf(const Array<Number>& array) {
  return {array.data(), array.size()};
}

/// OpenMS's chemistry, as pyOpenMS has it. Throws unless Python has handed it over.
const ChemistryCatalogue& pyOpenMsCatalogue();

void bindChemistry(nb::module_& module);
void bindInstallation(nb::module_& module);
void bindCommand(nb::module_& module);
void bindSpectra(nb::module_& module);
void bindDatabase(nb::module_& module);
void bindTopN(nb::module_& module);

}  // namespace prefilter
