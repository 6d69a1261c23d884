prefilter_add_layer(tool
  USES command openms
  SOURCES chemistry_loader.cpp ini_check.cpp openms_installation.cpp openms_parameters.cpp
          topp_tool.cpp)

add_executable(PeptidePrefilter main.cpp)
prefilter_configure_target(PeptidePrefilter)
target_link_libraries(PeptidePrefilter PRIVATE prefilter_tool_layer)
