prefilter_add_tests(proteomics_tests
  SOURCES best_hits_test.cpp decoys_test.cpp digestion_test.cpp file_warnings_test.cpp
          form_sorting_test.cpp fragments_test.cpp long_runs_test.cpp memory_test.cpp
          mgf_reader_test.cpp modifications_test.cpp mzml_reader_test.cpp packed_search_test.cpp
          precursor_windows_test.cpp scoring_test.cpp shortlist_test.cpp
          small_search.cpp ../engine/oracle.cpp
  LIBRARIES prefilter_pipeline)
