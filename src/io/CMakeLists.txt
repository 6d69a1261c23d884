prefilter_add_layer(io
  USES options
  SOURCES
    # In.
    chemistry_loader.cpp databases.cpp fasta_parser.cpp fasta_reader.cpp file_formats.cpp
    file_warnings.cpp input_file.cpp line_reader.cpp mgf.cpp mzml_arrays.cpp mzml_handler.cpp
    mzml_parser.cpp mzml_slicer.cpp mzml_terms.cpp openms_internals.cpp precursor_terms.cpp
    scan_number.cpp spectrum_files.cpp unicode.cpp
    # Out.
    chart.cpp escaping.cpp hit_writers.cpp idxml_parts.cpp idxml_writer.cpp job.cpp
    mzidentml_writer.cpp mztab_writer.cpp output_file.cpp outputs.cpp pepxml_modifications.cpp
    pepxml_writer.cpp psi_terms.cpp reduced_fasta.cpp report_examples.cpp report_page.cpp
    report_parts.cpp shift_table.cpp spectrum_plot.cpp study.cpp summary_text.cpp table_writers.cpp)
target_link_libraries(prefilter_io_layer PUBLIC prefilter::OpenMS)
add_subdirectory(crosslinks)
