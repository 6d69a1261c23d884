prefilter_add_tests(engine_tests
  SOURCES batch_loop_test.cpp engines_test.cpp index_policy_test.cpp oracle.cpp oracle_test.cpp
          parallel_test.cpp product_tiling_test.cpp random_problem.cpp searcher_test.cpp
  LIBRARIES prefilter_engine_layer)

if(PREFILTER_HAS_CUDA)
  target_sources(engine_tests PRIVATE uploader_test.cpp)
endif()
