# Gives a target the project's private include paths and warnings.
function(prefilter_configure_target target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
  set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
               -Wnon-virtual-dtor -Wold-style-cast)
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

# find_package, steered by a switch that is ON (required), OFF (not looked for) or AUTO.
macro(prefilter_find_optional switch package)
  if(${switch} STREQUAL "AUTO")
    find_package(${package})
  elseif(${switch})
    find_package(${package} REQUIRED)
  endif()
endmacro()
