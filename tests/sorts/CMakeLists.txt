if(PREFILTER_HAS_CUDA)
  prefilter_add_tests(sort_tests
    SOURCES bitonic_sort_test.cpp string_sort_test.cpp
    LIBRARIES prefilter_engine_layer)
endif()
