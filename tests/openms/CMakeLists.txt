prefilter_add_tests(openms_tests
  SOURCES decoys_test.cpp digestion_test.cpp file_warnings_test.cpp fragments_test.cpp
          mgf_reader_test.cpp modifications_test.cpp mzml_reader_test.cpp
  LIBRARIES prefilter_io_layer prefilter_small_search)
