# The engine library. It needs neither OpenMS nor CUDA.
add_library(prefilter_engine STATIC
  core/checked_matrix.cpp
  core/common_bins.cpp
  core/digits.cpp
  core/memory_budget.cpp
  core/parallel.cpp
  core/product_tiling.cpp
  core/query_batch.cpp
  cpu/cpu_engine.cpp
  cpu/row_scanner.cpp
  cpu/tile.cpp
  cpu/tile_index.cpp
  cpu/tile_scanner.cpp
  search/batch_loop.cpp
  search/engine_table.cpp
  search/packed_search.cpp
  search/searcher.cpp)
add_library(prefilter::engine ALIAS prefilter_engine)
prefilter_configure_target(prefilter_engine)
target_compile_features(prefilter_engine PUBLIC cxx_std_20)
target_include_directories(prefilter_engine PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(prefilter_engine PRIVATE Threads::Threads)

if(PREFILTER_HAS_CUDA)
  target_sources(prefilter_engine PRIVATE
    gpu/device.cpp
    gpu/device_matrix.cpp
    gpu/gpu_engine.cpp
    gpu/gpu_string_sorter.cpp
    gpu/index_builder.cpp
    gpu/products/device_top_n.cpp
    gpu/products/kernel_products.cpp
    gpu/products/product_engine.cpp
    gpu/products/tile_storage.cpp
    gpu/row_source.cpp
    gpu/segment_plan.cpp
    gpu/uploader.cpp
    ../kernels/bank_order.cu
    ../kernels/bitonic_sort.cu
    ../kernels/columns.cu
    ../kernels/csr_vector.cu
    ../kernels/exclusive_sum.cu
    ../kernels/fragment_rows.cu
    ../kernels/row_search.cu
    ../kernels/segmented_scan.cu
    ../kernels/select_hits.cu
    ../kernels/string_sort.cu
    ../kernels/thrust_string_sort.cu
    ../kernels/tile_search.cu
    ../kernels/transpose.cu)
  # A fused multiply-add would round some ions into another bin than the host does.
  set_source_files_properties(../kernels/fragment_rows.cu ../kernels/row_search.cu
    PROPERTIES COMPILE_OPTIONS --fmad=false)
  target_compile_definitions(prefilter_engine PRIVATE PREFILTER_HAS_CUDA)
  target_link_libraries(prefilter_engine PRIVATE CUDA::cudart_static)

  # cuSPARSE is loaded on request and never linked. Its engines need only its header to build.
  find_file(PREFILTER_CUSPARSE_HEADER cusparse.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
  if(PREFILTER_CUSPARSE_HEADER)
    target_sources(prefilter_engine PRIVATE
      gpu/products/cusparse_dense.cpp
      gpu/products/cusparse_library.cpp
      gpu/products/cusparse_spgemm.cpp
      ../kernels/csr_conversion.cu)
    target_compile_definitions(prefilter_engine PRIVATE
      PREFILTER_CUSPARSE_DIR="${CUDAToolkit_LIBRARY_DIR}")
    target_link_libraries(prefilter_engine PRIVATE ${CMAKE_DL_LIBS})
  else()
    message(STATUS "cuSPARSE engines: left out (the CUDA toolkit has no cusparse.h)")
  endif()
else()
  target_sources(prefilter_engine PRIVATE gpu/no_string_sorter.cpp)
endif()

add_subdirectory(capi)
include(LibraryPackage)
