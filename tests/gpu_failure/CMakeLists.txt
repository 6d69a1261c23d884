prefilter_add_tests(gpu_failure_tests
  SOURCES gpu_failure_test.cpp sticky_error.cu
  LIBRARIES prefilter_tool_layer)
