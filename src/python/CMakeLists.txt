# The module peptideprefilter._core. pyproject.toml builds it into a wheel.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# With nanobind's backend as a package, one wheel serves every later Python.
nanobind_add_module(prefilter_python BACKEND_MODULE nanobind_backend NOMINSIZE NB_SUPPRESS_WARNINGS
  arrow_table.cpp chemistry.cpp command.cpp database.cpp installation.cpp module.cpp
  python_console.cpp spectra.cpp top_n.cpp)
prefilter_configure_target(prefilter_python)
target_include_directories(prefilter_python PRIVATE ..)
target_link_libraries(prefilter_python PRIVATE prefilter_command_layer)
target_link_options(prefilter_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(prefilter_python PROPERTIES OUTPUT_NAME _core)

install(TARGETS prefilter_python DESTINATION peptideprefilter COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY peptideprefilter DESTINATION . COMPONENT python EXCLUDE_FROM_ALL
  PATTERN __pycache__ EXCLUDE)
