# The two libraries that stand in for CandidateVectorSearch's.
prefilter_add_layer(capi
  USES engine
  SOURCES bin_lists.cpp call.cpp candidate_matrix.cpp original_score.cpp ranker.cpp)

# Further arguments are the names that C# callers ask for, whatever the system.
function(prefilter_add_c_library name source)
  add_library(${name} SHARED ${source})
  add_library(prefilter::${name} ALIAS ${name})
  prefilter_configure_target(${name})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(${name} PRIVATE prefilter_capi_layer)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${exports}" PREFILTER_ALIASES "${ARGN}")
  foreach(alias IN LISTS ARGN)
    add_custom_command(TARGET ${name} POST_BUILD COMMAND "${CMAKE_COMMAND}" -E create_symlink
      "$<TARGET_FILE_NAME:${name}>" "$<TARGET_FILE_DIR:${name}>/${alias}")
  endforeach()
endfunction()

prefilter_add_c_library(VectorSearch cpu_functions.cpp VectorSearch.dll)
prefilter_add_c_library(VectorSearchCUDA cuda_functions.cpp VectorSearchCUDA.dll VectorSearchCuda.dll)
