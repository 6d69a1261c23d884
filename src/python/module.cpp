#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/unicode.h"
#include "base/version.h"
#include "command/command_line.h"
#include "command/prefilter_command.h"
#include "options/nearest_names.h"
#include "options/next/next_parameters.h"
#include "options/search_options.h"
#include "prefilter/search.h"
#include "python/bindings.h"
#include "python/installation.h"

namespace prefilter {
namespace {

OptionList commandsOptions() {
  OptionList list;
  addInputs(list, /*required=*/false);
  addOutputs(list);
  addSearchOptions(list, pyOpenMsCatalogue());
  addToppOptions(list, {});
  return list;
}

bool isKeyword(const Option& option) {
  return option.name == "threads" ||
         !(isToppOption(option.name) || option.name == "in" || option.name == "database");
}

std::vector<Option> describeOptions() {
  std::vector<Option> options = commandsOptions().options();
  std::erase_if(options, std::not_fn(isKeyword));
  return options;
}

/// Returns the values and the warnings. The files that an INI file names for a run of the command
/// are left out.
std::pair<OptionValues, Words> readOptions(const std::optional<std::filesystem::path>& ini,
                                           const NamedWords& given) {
  OptionValues values(commandsOptions());
  Words warnings;
  const Warn warn = [&](const std::string& message) { warnings.push_back(message); };
  for (const Option& option : values.list().options()) {
    if (!isKeyword(option) || option.role == Option::Role::kOutputFile)
      values.set(option.name, wordsOf(option.default_value));
  }
  if (ini) values.setFromIni(pyOpenMsInstallation().readIni(*ini), kToolName, 1, warn);
  for (const auto& [name, words] : given) values.set(name, words);
  return {withPresetsAndNextParameters(std::move(values), pyOpenMsCatalogue()), warnings};
}

/// One or a list. Python cannot tell that from an empty list.
template <typename Number>
bool holdsNumbers(const Option& option) {
  return std::holds_alternative<Number>(option.default_value) ||
         std::holds_alternative<std::vector<Number>>(option.default_value);
}

void bindOptions(nb::module_& module) {
  nb::class_<Option>(module, "Option")
      .def_ro("name", &Option::name)
      .def_ro("default", &Option::default_value)
      .def_ro("description", &Option::description)
      .def_ro("least", &Option::least)
      .def_ro("most", &Option::most)
      .def_ro("choices", &Option::choices)
      .def_prop_ro("is_input",
                   [](const Option& one) { return one.role == Option::Role::kInputFile; })
      .def_prop_ro("is_output",
                   [](const Option& one) { return one.role == Option::Role::kOutputFile; })
      .def_prop_ro("holds_floats", [](const Option& one) { return holdsNumbers<double>(one); })
      .def_prop_ro("holds_ints", [](const Option& one) { return holdsNumbers<int>(one); })
      .def_ro("is_required", &Option::is_required)
      .def_ro("is_advanced", &Option::is_advanced);
  nb::class_<OptionValues>(module, "OptionValues")
      .def("__getitem__", &OptionValues::value)
      .def_prop_ro("options", [](const OptionValues& values) { return values.list().options(); })
      .def_prop_ro("sections", [](const OptionValues& values) { return values.list().sections(); });
  module.def("describe_options", describeOptions);
  module.def("read_options", readOptions, nb::arg("ini").none(), nb::arg("given"));
  module.def("advice_on", [](std::string_view typed, const Words& names) {
    return suggesting(nearestNames(typed, names));
  });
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

  bindOptions(module);
  bindChemistry(module);
  bindInstallation(module);
  bindCommand(module);
  bindSpectra(module);
  bindDatabase(module);
  bindTopN(module);
}

}  // namespace
}  // namespace prefilter

// NOLINTNEXTLINE: the macro's own code
NB_MODULE(_core, module) { prefilter::bindModule(module); }
