prefilter_add_layer(base
  SOURCES free_memory.cpp parallel.cpp pooled_thread.cpp spool.cpp unicode.cpp)
target_include_directories(prefilter_base_layer PUBLIC "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(prefilter_base_layer PUBLIC PREFILTER_VERSION="${PROJECT_VERSION}")
target_link_libraries(prefilter_base_layer PUBLIC Threads::Threads)
