prefilter_add_layer(write
  USES learn
  SOURCES crosslinks/link_figures.cpp crosslinks/link_idxml.cpp crosslinks/link_mzidentml.cpp
          crosslinks/link_report.cpp
          crosslinks/link_tables.cpp crosslinks/xi_names.cpp crosslinks/xi_table.cpp escaping.cpp
          exchange/group_hits.cpp exchange/mzidentml_parts.cpp
          exchange/hit_writers.cpp exchange/idxml_parts.cpp exchange/idxml_writer.cpp
          exchange/mzidentml_writer.cpp exchange/mztab_writer.cpp exchange/pepxml_modifications.cpp
          exchange/pepxml_writer.cpp exchange/psi_terms.cpp next_search.cpp output_file.cpp
          outputs.cpp
          reduced_fasta.cpp report/chart.cpp report/report_examples.cpp report/report_page.cpp
          report/report_parts.cpp report/spectrum_plot.cpp settings_ini.cpp summary_text.cpp
          tables/protein_tables.cpp tables/shift_table.cpp tables/table_writers.cpp)
