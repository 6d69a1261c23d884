prefilter_add_tests(engine_tests
  SOURCES batch_loop_test.cpp engines_test.cpp index_ledger_test.cpp oracle.cpp oracle_test.cpp
          parallel_test.cpp product_tiling_test.cpp random_problem.cpp searcher_test.cpp
  LIBRARIES prefilter::engine)

if(PREFILTER_HAS_CUDA)
  target_sources(engine_tests PRIVATE uploader_test.cpp)
  target_link_libraries(engine_tests PRIVATE CUDA::cudart_static)
endif()
