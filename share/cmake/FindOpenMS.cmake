# Finds OpenMS, and defines prefilter::OpenMS and the folders OpenMS_DATA_DIR, OpenMS_EXAMPLES_DIR and,
# if its programs are installed, OpenMS_TOOLS_DIR. CMAKE_PREFIX_PATH or OpenMS_DIR chooses one.
include(FindPackageHandleStandardArgs)
find_path(OpenMS_INCLUDE_DIR OpenMS/APPLICATIONS/TOPPBase.h)
find_package(XercesC QUIET)
find_package(ZLIB QUIET)

# Debian leaves the headers that OpenMS generates in a stray folder, and its package is unusable.
set(stray "${OpenMS_INCLUDE_DIR}/OpenMS/build/*/*/obj-*/src")
file(GLOB stray_headers "${stray}/openms/*.h" "${stray}/openswathalgo/OPENSWATHALGO")

if(stray_headers AND NOT OpenMS_DIR)
  find_library(OpenMS_LIBRARY OpenMS)
  find_package(Qt5 QUIET COMPONENTS Core)
  find_package(OpenMP QUIET COMPONENTS CXX)
  find_package_handle_standard_args(OpenMS REQUIRED_VARS
    OpenMS_LIBRARY OpenMS_INCLUDE_DIR Qt5Core_FOUND XercesC_FOUND OpenMP_CXX_FOUND ZLIB_FOUND)
  file(COPY ${stray_headers} DESTINATION "${PROJECT_BINARY_DIR}/openms-generated/OpenMS")
  set(openms_libraries "${OpenMS_LIBRARY}" Qt5::Core OpenMP::OpenMP_CXX)
  set(openms_includes "${OpenMS_INCLUDE_DIR}" "${PROJECT_BINARY_DIR}/openms-generated")
  set(OpenMS_EXAMPLES_DIR /usr/share/doc/openms/examples)
  set(OPENMS_DATA_DIR /usr/share/openms)
  set(OPENMS_BIN_DIR /usr/bin)
else()
  find_package(OpenMS CONFIG QUIET)
  find_package_handle_standard_args(OpenMS VERSION_VAR OpenMS_VERSION
    REQUIRED_VARS OpenMS_CONFIG OPENMS_CMAKE_DIR XercesC_FOUND ZLIB_FOUND
    REASON_FAILURE_MESSAGE "${OpenMS_NOT_FOUND_MESSAGE}")
  if(TARGET OpenMS_CLI)
    message(FATAL_ERROR "The tool does not compile against OpenMS 3.6 or later; see doc/install.md")
  endif()
  set(openms_libraries OpenMS)
  set(openms_includes "")
  set(OpenMS_EXAMPLES_DIR "${OPENMS_DATA_DIR}/examples")
endif()

if(OpenMS_FOUND AND NOT TARGET prefilter::OpenMS)
  add_library(prefilter::OpenMS INTERFACE IMPORTED)
  target_include_directories(prefilter::OpenMS INTERFACE ${openms_includes})
  target_link_libraries(prefilter::OpenMS INTERFACE ${openms_libraries} XercesC::XercesC ZLIB::ZLIB)
  add_library(OpenMS::OpenMS ALIAS prefilter::OpenMS)

  find_path(OpenMS_DATA_DIR CHEMISTRY/unimod.xml HINTS ${OPENMS_DATA_DIR} REQUIRED
    PATH_SUFFIXES share/openms share/OpenMS)
  find_path(OpenMS_TOOLS_DIR FalseDiscoveryRate HINTS ${OPENMS_BIN_DIR} NO_DEFAULT_PATH)
endif()
