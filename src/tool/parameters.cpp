#include "tool/parameters.h"

#include "io/chemistry_loader.h"
#include "options/presets.h"
#include "options/search_options.h"
#include "options/settings_reader.h"
#include "tool/openms_parameters.h"

namespace prefilter {
namespace {

OpenMS::Param parametersOf(const OptionList& list) {
  OpenMS::Param parameters;
  for (const Option& option : list.options()) {
    if (option.name != "threads") addParameter(option, parameters);
  }
  for (const auto& [name, text] : list.sections()) parameters.setSectionDescription(name, text);
  return parameters;
}

OptionValues valuesOf(const OpenMS::Param& parameters) {
  OptionList list;
  addSearchOptions(list, openMsCatalogue());
  addReductionOptions(list);
  OptionValues values(list);
  for (const auto& [name, words] : itemsOf(parameters)) {
    if (list.find(name) != nullptr) values.setUnlessGiven(name, words);
  }
  return withPresets(values);
}

}  // namespace

OpenMS::Param searchParameters() {
  OptionList list;
  addSearchOptions(list, openMsCatalogue());
  return parametersOf(list);
}

OpenMS::Param reductionParameters() {
  OptionList list;
  addReductionOptions(list);
  return parametersOf(list);
}

Settings readSettings(const OpenMS::Param& parameters) {
  return readSettings(valuesOf(parameters), openMsCatalogue(), {});
}

ReductionOptions readReductionOptions(const OpenMS::Param& parameters) {
  return readReductionOptions(valuesOf(parameters));
}

}  // namespace prefilter
