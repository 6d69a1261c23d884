# The host uses the headers in shared/, with or without CUDA.
if(NOT PREFILTER_HAS_CUDA)
  prefilter_add_layer(kernels USES base)
  return()
endif()

prefilter_add_layer(kernels
  USES base
  SOURCES bank_order.cu bitonic_sort.cu columns.cu csr_vector.cu device_table.cu digestion.cu
          exclusive_sum.cu fragment_rows.cu row_search.cu segmented_scan.cu select_hits.cu
          string_sort.cu thrust_string_sort.cu tile_search.cu transpose.cu trial_scores.cu)
target_link_libraries(prefilter_kernels_layer PUBLIC CUDA::cudart_static)
target_compile_options(prefilter_kernels_layer PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--pre-include=${CMAKE_CURRENT_SOURCE_DIR}/no_dependent_launch.cuh>")
# A fused multiply-add would round some ions into another bin than the host does, and some
# scores to another value.
set_source_files_properties(fragment_rows.cu row_search.cu trial_scores.cu
  PROPERTIES COMPILE_OPTIONS --fmad=false)
if(PREFILTER_CUSPARSE_HEADER)
  target_sources(prefilter_kernels_layer PRIVATE csr_conversion.cu)
endif()
