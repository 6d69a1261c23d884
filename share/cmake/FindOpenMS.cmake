# Finds OpenMS, and defines OpenMS::OpenMS and the folders OpenMS_DATA_DIR, OpenMS_EXAMPLES_DIR and,
# if its programs are installed, OpenMS_TOOLS_DIR. Set OpenMS_DIR or CMAKE_PREFIX_PATH to choose one.
include(FindPackageHandleStandardArgs)
find_path(OpenMS_INCLUDE_DIR OpenMS/APPLICATIONS/TOPPBase.h)
find_package(XercesC QUIET)
find_package(ZLIB QUIET)

# Debian's OpenMS is known by a stray folder of generated headers. Its CMake package is unusable.
set(stray "${OpenMS_INCLUDE_DIR}/OpenMS/build/*/*/obj-*/src")
file(GLOB stray_headers "${stray}/openms/*.h" "${stray}/openswathalgo/OPENSWATHALGO")
if(OpenMS_DIR OR NOT stray_headers)
  find_package(OpenMS CONFIG QUIET)
endif()

if(TARGET OpenMS)
  find_package_handle_standard_args(OpenMS VERSION_VAR OpenMS_VERSION
    REQUIRED_VARS OpenMS_CONFIG XercesC_FOUND ZLIB_FOUND)
  set(openms_libraries OpenMS)
  set(openms_includes "")
else()
  find_library(OpenMS_LIBRARY OpenMS)
  find_package(Qt5 QUIET COMPONENTS Core)
  find_package(OpenMP QUIET COMPONENTS CXX)
  find_package_handle_standard_args(OpenMS REQUIRED_VARS
    OpenMS_LIBRARY OpenMS_INCLUDE_DIR Qt5Core_FOUND XercesC_FOUND OpenMP_CXX_FOUND ZLIB_FOUND)
  file(COPY ${stray_headers} DESTINATION "${PROJECT_BINARY_DIR}/openms-generated/OpenMS")
  set(openms_libraries "${OpenMS_LIBRARY}" Qt5::Core OpenMP::OpenMP_CXX)
  set(openms_includes "${OpenMS_INCLUDE_DIR}" "${PROJECT_BINARY_DIR}/openms-generated")
endif()

if(OpenMS_FOUND AND NOT TARGET OpenMS::OpenMS)
  add_library(OpenMS::OpenMS INTERFACE IMPORTED)
  target_include_directories(OpenMS::OpenMS INTERFACE ${openms_includes})
  target_link_libraries(OpenMS::OpenMS INTERFACE ${openms_libraries} XercesC::XercesC ZLIB::ZLIB)

  # OpenMS's own package sets the hints. Debian has the examples in a package of their own.
  find_path(OpenMS_DATA_DIR CHEMISTRY/unimod.xml HINTS ${OPENMS_DATA_DIR}
    PATH_SUFFIXES share/openms share/OpenMS)
  find_path(OpenMS_TOOLS_DIR FalseDiscoveryRate HINTS ${OPENMS_BIN_DIR} PATH_SUFFIXES bin)
  if(EXISTS "${OpenMS_DATA_DIR}/examples")
    set(OpenMS_EXAMPLES_DIR "${OpenMS_DATA_DIR}/examples")
  else()
    set(OpenMS_EXAMPLES_DIR /usr/share/doc/openms/examples)
  endif()
endif()
