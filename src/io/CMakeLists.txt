prefilter_add_layer(io
  USES identify
  SOURCES chart.cpp chemistry_loader.cpp escaping.cpp fasta_reader.cpp file_warnings.cpp
          idxml_writer.cpp input_file.cpp job.cpp line_reader.cpp mgf.cpp mzml_arrays.cpp
          mzml_handler.cpp mzml_terms.cpp precursor_terms.cpp unicode.cpp
          mzml_parser.cpp mzml_slicer.cpp openms_internals.cpp output_file.cpp outputs.cpp
          reduced_fasta.cpp report_page.cpp shift_table.cpp spectrum_files.cpp summary_text.cpp
          table_writers.cpp)
target_link_libraries(prefilter_io_layer PUBLIC OpenMS::OpenMS)
