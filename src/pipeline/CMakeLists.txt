prefilter_add_layer(pipeline
  USES write
  SOURCES further_selection.cpp link_analysis.cpp peptide_analysis.cpp pipeline.cpp)
