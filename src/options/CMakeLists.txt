prefilter_add_layer(options
  USES crosslinks
  SOURCES chemistry_catalogue.cpp crosslink_options.cpp enzyme_rule.cpp modification_behaviour.cpp
          modification_names.cpp
          nearest_names.cpp option_list.cpp option_values.cpp presets.cpp search_options.cpp
          settings_reader.cpp)
