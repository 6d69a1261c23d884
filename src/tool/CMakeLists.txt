prefilter_add_layer(tool
  USES pipeline mzml
  SOURCES chemistry_loader.cpp command_line.cpp file_checks.cpp file_job.cpp help.cpp ini_check.cpp
          openms_parameters.cpp topp_tool.cpp)

add_executable(PeptidePrefilter main.cpp)
prefilter_configure_target(PeptidePrefilter)
target_link_libraries(PeptidePrefilter PRIVATE prefilter_tool_layer)
