# Gives a target the project's warnings.
function(prefilter_configure_target target)
  set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
               -Wnon-virtual-dtor -Wold-style-cast)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
    # It sees an overlap in joining plain strings: GCC's bug 105329.
    list(APPEND warnings -Wno-restrict)
  endif()
  set(cuda_warnings -Xcompiler=-Wall,-Wextra)
  if(PREFILTER_WERROR)
    list(APPEND warnings -Werror)
    list(APPEND cuda_warnings --Werror=all-warnings)
  endif()
  # Without contraction, floating-point results do not depend on whether the processor has FMA.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-ffp-contract=off;-fno-semantic-interposition>"
    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_warnings};--expt-relaxed-constexpr>")
  if(PREFILTER_PRECOMPILED)
    target_precompile_headers(${target} REUSE_FROM ${PREFILTER_PRECOMPILED})
  endif()
endfunction()

# Makes the current folder the library prefilter_<name>_layer. Its headers are found through a folder
# that holds nothing but a link to it, so only a target that uses the layer can include them.
function(prefilter_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;SOURCES")
  set(target prefilter_${name}_layer)
  if(arg_SOURCES)
    set(scope PUBLIC)
    add_library(${target} STATIC ${arg_SOURCES})
    prefilter_configure_target(${target})
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()

  set(view "${PROJECT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${view}/${name}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${view}")
  foreach(used IN LISTS arg_USES)
    if(NOT TARGET prefilter_${used}_layer)
      message(FATAL_ERROR "${name} uses ${used}, which does not come before it.")
    endif()
    target_link_libraries(${target} ${scope} prefilter_${used}_layer)
  endforeach()
endfunction()

# find_package, steered by a switch that is ON (required), OFF (not looked for) or AUTO.
macro(prefilter_find_optional switch package)
  if(${switch} STREQUAL "AUTO")
    find_package(${package})
  elseif(${switch})
    find_package(${package} REQUIRED)
  endif()
endmacro()
