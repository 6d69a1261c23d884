prefilter_add_layer(tool
  USES io
  SOURCES ini_check.cpp parameter_definitions.cpp parameter_reading.cpp search_tool.cpp)

add_executable(PeptidePrefilter main.cpp)
prefilter_configure_target(PeptidePrefilter)
target_link_libraries(PeptidePrefilter PRIVATE prefilter_tool_layer)
