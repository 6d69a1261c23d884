#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "base/unicode.h"
#include "base/version.h"
#include "options/nearest_names.h"
#include "options/presets.h"
#include "options/search_options.h"
#include "prefilter/search.h"
#include "python/bindings.h"

namespace prefilter {
namespace {

using NamedWords = std::vector<std::pair<std::string, Words>>;

OptionList searchOptionList() {
  OptionList list;
  addSearchOptions(list, pyOpenMsCatalogue());
  return list;
}

auto describeOptions() {
  std::vector<std::tuple<std::string, OptionValue, std::string>> options;
  const OptionList list = searchOptionList();
  for (const Option& option : list.options())
    options.emplace_back(option.name, option.default_value, option.description);
  return options;
}

/// Returns the values and the warnings.
std::pair<OptionValues, Words> readOptions(const std::optional<NamedWords>& ini_items,
                                           const NamedWords& given) {
  OptionValues values(searchOptionList());
  Words warnings;
  if (ini_items) {
    std::vector<OptionWords> items;
    for (const auto& [name, words] : *ini_items) items.push_back({name, words});
    values.setFromIni(items, kToolName, 1,
                      [&](const std::string& message) { warnings.push_back(message); });
  }
  for (const auto& [name, words] : given) values.set(name, words);
  return {withPresets(std::move(values)), warnings};
}

/// A message may quote a file that is not UTF-8.
template <typename Error>
void bindError(nb::module_& module, const char* name, nb::handle base) {
  PyObject* const type =
      PyErr_NewException(concat("peptideprefilter.", name).c_str(), base.ptr(), nullptr);
  module.attr(name) = nb::handle(type);
  nb::register_exception_translator(
      [](const std::exception_ptr& failure, void* python_type) {
        try {
          std::rethrow_exception(failure);
        } catch (const Error& error) {
          PyErr_SetString(static_cast<PyObject*>(python_type),
                          fromUtf8OrLatin1(error.what()).c_str());
        }
      },
      type);
}

void bindModule(nb::module_& module) {
  module.attr("VERSION") = kVersion;
  bindError<InvalidOption>(module, "InvalidOption", PyExc_ValueError);
  bindError<CorruptInput>(module, "CorruptInput", PyExc_ValueError);
  bindError<CannotWrite>(module, "CannotWrite", PyExc_OSError);
  bindError<EngineError>(module, "EngineError", PyExc_RuntimeError);

  nb::class_<OptionValues>(module, "OptionValues").def("__getitem__", &OptionValues::value);
  module.def("describe_options", describeOptions);
  module.def("read_options", readOptions, nb::arg("ini_items").none(), nb::arg("given"));
  module.def("advice_on", [](std::string_view typed, const Words& names) {
    return suggesting(nearestNames(typed, names));
  });
  bindChemistry(module);
  bindSpectra(module);
  bindDatabase(module);
  bindTopN(module);
}

}  // namespace
}  // namespace prefilter

// NOLINTNEXTLINE: the macro's own code
NB_MODULE(_core, module) { prefilter::bindModule(module); }
