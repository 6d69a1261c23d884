prefilter_add_layer(options
  USES search
  SOURCES chemistry/chemistry_catalogue.cpp chemistry/enzyme_rule.cpp
          chemistry/modification_behaviour.cpp chemistry/modification_names.cpp
          crosslink_options.cpp fdr_options.cpp job.cpp learning_options.cpp
          nearest_names.cpp next/comet.cpp next/msfragger.cpp next/next_parameters.cpp
          next/parameter_lines.cpp next/stated_search.cpp option_list.cpp option_values.cpp
          presets.cpp search_options.cpp settings_reader.cpp)

# It has only headers. pip's build finds those of the package nlohmann-json.
find_path(NLOHMANN_JSON_INCLUDE_DIR nlohmann/json.hpp PATH_SUFFIXES nlohmann_json/include)
if(NLOHMANN_JSON_INCLUDE_DIR)
  target_sources(prefilter_options_layer PRIVATE next/sage.cpp)
  target_include_directories(prefilter_options_layer SYSTEM PRIVATE "${NLOHMANN_JSON_INCLUDE_DIR}")
  target_compile_definitions(prefilter_options_layer PRIVATE PREFILTER_HAS_JSON)
else()
  message(STATUS "nlohmann/json: not found, so Sage's parameter files are refused")
endif()
