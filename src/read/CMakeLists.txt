prefilter_add_layer(read
  USES options
  SOURCES block_reader.cpp fasta/databases.cpp fasta/fasta_parser.cpp fasta/fasta_reader.cpp
          file_formats.cpp ini_markup.cpp input_file.cpp line_reader.cpp mgf.cpp ms2.cpp
          mzml/mzml_arrays.cpp mzml/mzml_handler.cpp mzml/mzml_parser.cpp mzml/mzml_slicer.cpp
          mzml/mzml_terms.cpp mzml/plain_core.cpp mzml/precursor_terms.cpp mzml/xml_scanner.cpp
          mzml/xml_text.cpp mzxml/mzxml.cpp packed/shuffled_arrays.cpp packed/unpacker.cpp
          packed/zip_archive.cpp scan_number.cpp spectrum_files.cpp)

set(PREFILTER_UNPACKERS "z;isal;bz2;lzma;zstd" CACHE STRING
  "The libraries for compressed data to link, if they are there")

# Links a library that reading can do without, and defines PREFILTER_HAS_<name> if it is there.
# In the Python package, Python's own modules stand in for each.
function(use_if_found name header library otherwise)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  if(library IN_LIST PREFILTER_UNPACKERS AND ${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    target_include_directories(prefilter_read_layer SYSTEM PRIVATE "${${name}_INCLUDE_DIR}")
    target_link_libraries(prefilter_read_layer PRIVATE "${${name}_LIBRARY}")
    target_compile_definitions(prefilter_read_layer PRIVATE PREFILTER_HAS_${name})
  elseif(OpenMS_FOUND AND name STREQUAL ZLIB)
    message(FATAL_ERROR "The tool needs zlib.")
  elseif(OpenMS_FOUND)
    message(STATUS "lib${library}: not found, so ${otherwise}")
  endif()
endfunction()
use_if_found(ZLIB zlib.h z "")
use_if_found(ISAL isa-l/igzip_lib.h isal "zlib reads gzip, at about half the speed")
use_if_found(BZIP2 bzlib.h bz2 "bzip2 is refused")
use_if_found(LZMA lzma.h lzma "xz is refused")
use_if_found(ZSTD zstd.h zstd "Zstandard is refused, also in the arrays of mzML")

if(OpenMS_FOUND)
  add_subdirectory(openms)
endif()
