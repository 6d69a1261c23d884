# Lets CPack make a .deb of the component "tool".
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR}" "${PROJECT_NAME}" tool /)
set(CPACK_PACKAGE_CONTACT "The PeptidePrefilter authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "An OpenMS tool that reads mzML and FASTA. It writes ranked candidates, or a
reduced database for another search engine, and is a node in TOPPAS.")
# dpkg-shlibdeps finds the libraries. Debian's OpenMS library brings OpenMS's data with it.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS topp)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openms-doc)

include(CPack)
