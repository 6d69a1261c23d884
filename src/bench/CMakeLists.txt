prefilter_add_layer(bench)

add_executable(VectorSearchBenchmark vector_search_main.cpp)
prefilter_configure_target(VectorSearchBenchmark)
target_link_libraries(VectorSearchBenchmark PRIVATE
  prefilter_bench_layer VectorSearch VectorSearchCUDA)

if(OpenMS_FOUND)
  add_executable(PeptidePrefilterBenchmark cue_table.cpp main.cpp peptide_sorts.cpp)
  prefilter_configure_target(PeptidePrefilterBenchmark)
  target_link_libraries(PeptidePrefilterBenchmark PRIVATE prefilter_bench_layer prefilter_tool_layer)
endif()
