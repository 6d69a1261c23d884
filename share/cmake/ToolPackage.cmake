# Installs the tool with its presets, workflows and manual, as the component "tool".
include(GNUInstallDirs)
find_package(Python3 3.10 COMPONENTS Interpreter)

set(packaging "${PROJECT_SOURCE_DIR}/share/packaging")
set(generated "${PROJECT_BINARY_DIR}/packaging")
set(data_dir "${CMAKE_INSTALL_DATADIR}/peptideprefilter")
set(doc_dir "${CMAKE_INSTALL_DATADIR}/doc/peptideprefilter")
set(with_data "${CMAKE_COMMAND}" -E env "OPENMS_DATA_PATH=${OpenMS_DATA_DIR}")

set_target_properties(PeptidePrefilter PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS PeptidePrefilter COMPONENT tool)
install(DIRECTORY share/presets DESTINATION "${data_dir}" COMPONENT tool)
install(FILES README.md CHANGELOG.md LICENSE NOTICE.md DESTINATION "${doc_dir}" COMPONENT tool)
install(FILES LICENSE DESTINATION "${doc_dir}" RENAME copyright COMPONENT tool)
install(DIRECTORY doc DESTINATION "${doc_dir}" COMPONENT tool)

# TOPPAS lists the tools that have a file here. With OpenMS's own prefix, it is OpenMS's own folder.
cmake_path(GET OpenMS_DATA_DIR FILENAME openms_folder)
set(registry "${CMAKE_INSTALL_DATADIR}/${openms_folder}/TOOLS/INTERNAL")
install(FILES "${packaging}/PeptidePrefilter.ttd" DESTINATION "${registry}" COMPONENT tool)
cmake_path(RELATIVE_PATH registry BASE_DIRECTORY "${CMAKE_INSTALL_BINDIR}"
  OUTPUT_VARIABLE registry_from_bin)
# OpenMS 3.6 reads this table instead, and has the folder's name in capitals.
set(table_registry "${CMAKE_INSTALL_DATADIR}/OpenMS/TOOLS")
install(FILES "${packaging}/PeptidePrefilter.tsv" DESTINATION "${table_registry}" COMPONENT tool)
cmake_path(RELATIVE_PATH table_registry BASE_DIRECTORY "${CMAKE_INSTALL_BINDIR}"
  OUTPUT_VARIABLE table_registry_from_bin)
configure_file("${packaging}/with-peptideprefilter.sh" "${generated}/with-peptideprefilter" @ONLY)
install(PROGRAMS "${generated}/with-peptideprefilter" TYPE BIN COMPONENT tool)

configure_file("${packaging}/knime/plugin.properties.in" "${generated}/plugin.properties" @ONLY)
add_custom_target(knime_plugin
  COMMAND ${with_data} "${packaging}/knime/make-plugin.sh" "${PROJECT_BINARY_DIR}"
          "${PROJECT_BINARY_DIR}/knime" "${PROJECT_DESCRIPTION}"
  DEPENDS PeptidePrefilter PeptidePrefilterBenchmark VERBATIM)

if(NOT Python3_FOUND)
  message(STATUS "Man page and example workflows: left out (they need Python 3.10 or later)")
  return()
endif()
set(python ${with_data} "${Python3_EXECUTABLE}" -B)
file(GLOB scripts "${packaging}/*.py")

add_custom_target(option_reference
  COMMAND ${python} "${packaging}/reference.py" markdown $<TARGET_FILE:PeptidePrefilter>
          "${PROJECT_SOURCE_DIR}/doc/options.md" VERBATIM)

set(man_page "${generated}/PeptidePrefilter.1")
add_custom_command(OUTPUT "${man_page}.gz" DEPENDS PeptidePrefilter ${scripts}
  COMMAND ${python} "${packaging}/reference.py" man $<TARGET_FILE:PeptidePrefilter> "${man_page}"
  COMMAND gzip --best --no-name --force "${man_page}" VERBATIM)
add_custom_target(man_page ALL DEPENDS "${man_page}.gz")
install(FILES "${man_page}.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT tool)

if(NOT OpenMS_TOOLS_DIR)
  message(STATUS "Example workflows: left out (they need OpenMS's programs)")
  return()
endif()
set(workflows identify reduce_and_search label_free tmt crosslinks)
list(TRANSFORM workflows REPLACE ".+" "${generated}/\\0.toppas")
add_custom_command(OUTPUT ${workflows} DEPENDS PeptidePrefilter ${scripts}
  COMMAND ${python} "${packaging}/workflows.py" $<TARGET_FILE:PeptidePrefilter>
          "${OpenMS_TOOLS_DIR}" "${OpenMS_EXAMPLES_DIR}" "${generated}" VERBATIM)
add_custom_target(workflows ALL DEPENDS ${workflows})
install(FILES ${workflows} DESTINATION "${data_dir}/workflows" COMPONENT tool)
