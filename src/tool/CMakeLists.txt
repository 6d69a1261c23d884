prefilter_add_layer(tool
  USES io
  SOURCES command_line.cpp file_checks.cpp help.cpp ini_check.cpp openms_parameters.cpp
          parameters.cpp search_tool.cpp topp_tool.cpp)
set_source_files_properties(search_tool.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(PeptidePrefilter main.cpp)
prefilter_configure_target(PeptidePrefilter)
target_link_libraries(PeptidePrefilter PRIVATE prefilter_tool_layer)
