# Under AddressSanitizer each target is a libFuzzer program, and a test runs it on its seeds.
# Any other build only tells the linter how it is compiled.
function(prefilter_add_fuzzer name)
  set(target ${name}_fuzzer)
  if(PREFILTER_SANITIZE MATCHES address)
    add_executable(${target} ${target}.cpp)
    # Clang would put the C++ library before the sanitizer's, which has to be loaded first.
    target_link_options(${target} PRIVATE -fsanitize=fuzzer -nostdlib++)
    target_link_libraries(${target} PRIVATE stdc++)
    add_test(NAME FuzzSeeds.${name}
      COMMAND ${target} -runs=0 "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
  else()
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${target}.cpp)
  endif()
  prefilter_configure_target(${target})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

prefilter_add_fuzzer(c_functions prefilter::VectorSearch prefilter::VectorSearchCUDA)
if(OpenMS_FOUND)
  foreach(name fasta free_memory ini mgf mzml mzml_arrays mzml_slicer mzxml_ms2)
    prefilter_add_fuzzer(${name} prefilter_tool_layer)
  endforeach()
endif()
