prefilter_add_tests(openms_tests
  SOURCES control_groups_test.cpp decoys_test.cpp digestion_test.cpp enzyme_rule_test.cpp
          fasta_reader_test.cpp file_warnings_test.cpp fragments_test.cpp mgf_reader_test.cpp
          modifications_test.cpp mzml_reader_test.cpp next_parameters_test.cpp
  LIBRARIES prefilter_tool_layer prefilter_small_search)

add_executable(list_masses list_masses.cpp)
prefilter_configure_target(list_masses)
target_link_libraries(list_masses PRIVATE prefilter_tool_layer)
