# Builds all host code with the sanitizers in PREFILTER_SANITIZE.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR PREFILTER_HAS_CUDA)
  message(FATAL_ERROR "PREFILTER_SANITIZE needs Clang and PREFILTER_CUDA=OFF.")
endif()

# With -fPIC for programs too, all targets can share one precompiled header.
add_compile_options(-fsanitize=${PREFILTER_SANITIZE} -fno-sanitize-recover=all
  -fno-omit-frame-pointer -gline-tables-only -fPIC
  "--warning-suppression-mappings=${PROJECT_SOURCE_DIR}/tests/support/clang-warnings.supp")
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# The C libraries may have no undefined symbols, so the sanitizers' runtime is a shared one.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-resource-dir
  OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_link_options(-fsanitize=${PREFILTER_SANITIZE} -shared-libsan
  "LINKER:-rpath,${clang_resources}/lib/linux")

# Reading these headers anew for each file would take a third of the build's time.
file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
add_library(prefilter_common_headers OBJECT "${PROJECT_BINARY_DIR}/common_headers.cpp")
prefilter_configure_target(prefilter_common_headers)
target_precompile_headers(prefilter_common_headers PRIVATE
  "${PROJECT_SOURCE_DIR}/tests/support/standard_library.h" <gtest/gtest.h>)
target_compile_definitions(prefilter_common_headers PRIVATE GTEST_HAS_PTHREAD=1)
set(PREFILTER_PRECOMPILED prefilter_common_headers)
