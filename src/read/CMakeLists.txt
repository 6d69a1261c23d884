prefilter_add_layer(read
  USES options
  SOURCES fasta/databases.cpp fasta/fasta_parser.cpp fasta/fasta_reader.cpp file_formats.cpp
          input_file.cpp line_reader.cpp mgf.cpp scan_number.cpp)
find_package(ZLIB REQUIRED)
target_link_libraries(prefilter_read_layer PRIVATE ZLIB::ZLIB)

if(OpenMS_FOUND)
  add_subdirectory(mzml)
endif()
