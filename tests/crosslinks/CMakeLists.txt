prefilter_add_tests(crosslink_tests
  SOURCES link_error_rates_test.cpp pairing_test.cpp
  LIBRARIES prefilter_small_search)
